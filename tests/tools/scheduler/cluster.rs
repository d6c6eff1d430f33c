//! One small cluster in a shared control plane. This plays the kubelets and the controllers that make pods.

use reqwest::Method;
use serde_json::{Value, json};

use super::api::Api;
use super::pools::{CLUSTER_LABEL, Pool};
use super::workloads::container;
use crate::support::daemon::wait_for;

const NODES: &str = "api/v1/nodes";

pub struct Cluster<'a> {
    api: &'a Api,
    /// Also the namespace of its pods.
    pub name: String,
    pods: String,
    /// In a namespace of their own, as in a real cluster.
    daemons: String,
    budgets: String,
}

pub fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

pub fn is_ready(pod: &Value) -> bool {
    let mut conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

fn running(is_ready: bool) -> Value {
    let condition = json!({"type": "Ready", "status": if is_ready { "True" } else { "False" }});
    json!({"status": {"phase": "Running", "conditions": [condition]}})
}

fn owner(kind: &str, name: &str, uid: &Value) -> Value {
    json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": uid, "controller": true}])
}

impl<'a> Cluster<'a> {
    pub fn new(api: &'a Api, name: String) -> Self {
        let [pods, daemons] = [name.clone(), format!("{name}-system")].map(|namespace| {
            api.create("api/v1/namespaces", &json!({"metadata": {"name": namespace}}));
            format!("api/v1/namespaces/{namespace}/pods")
        });
        let budgets = format!("apis/policy/v1/namespaces/{name}/poddisruptionbudgets");
        Self { api, name, pods, daemons, budgets }
    }

    fn add_pod(&self, metadata: Value, mut spec: Value) {
        // With no kubelet to confirm it, only such a pod goes when it is deleted.
        spec["terminationGracePeriodSeconds"] = json!(0);
        self.api.create(&self.pods, &json!({"metadata": metadata, "spec": spec}));
    }

    /// Adds a node with the pods of two DaemonSets, one of which runs only on the gold tier.
    pub fn add_node(&self, pool: &Pool, number: usize) {
        let node = pool.node_name(number);
        self.api.create(NODES, &pool.node(number));
        for (daemon, cpu, selector) in [("agent", "150m", json!({})), ("cache", "500m", json!({"tier": "gold"}))] {
            if selector.get("tier").is_some_and(|tier| tier != pool.tier) {
                continue;
            }
            let pod = format!("{daemon}-{node}");
            let spec = json!({
                "nodeName": node,
                "terminationGracePeriodSeconds": 0,
                "nodeSelector": selector,
                "tolerations": [{"operator": "Exists"}],
                "containers": [container(daemon, cpu, "400Mi")],
            });
            let metadata = json!({"name": pod, "ownerReferences": owner("DaemonSet", daemon, &json!(daemon))});
            self.api.create(&self.daemons, &json!({"metadata": metadata, "spec": spec}));
            self.api.patch(&format!("{}/{pod}/status", self.daemons), &running(true));
        }
    }

    pub fn cordon(&self, node: &str) {
        self.api.patch(&format!("{NODES}/{node}"), &json!({"spec": {"unschedulable": true}}));
    }

    pub fn remove_node(&self, node: &str) {
        self.api.delete(&format!("{NODES}/{node}"));
        for pods in [&self.pods, &self.daemons] {
            self.api.delete(&format!("{pods}?fieldSelector=spec.nodeName={node}"));
        }
    }

    /// A large pod that has finished, and so takes no room and needs none.
    pub fn add_finished_pod(&self, node: &str) {
        let spec =
            json!({"nodeName": node, "restartPolicy": "Never", "containers": [container("job", "1800m", "6Gi")]});
        self.add_pod(json!({"name": "finished"}), spec);
        self.api.patch(&format!("{}/finished/status", self.pods), &json!({"status": {"phase": "Succeeded"}}));
    }

    fn replica_sets(&self) -> String {
        format!("apis/apps/v1/namespaces/{}/replicasets", self.name)
    }

    pub fn add_workload(&self, app: &str, replicas: usize, spec: &Value) {
        let labels = json!({"app": app});
        let template = json!({"metadata": {"labels": labels}, "spec": spec});
        let set = json!({"metadata": {"name": app}, "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}});
        let owner = owner("ReplicaSet", app, &self.api.create(&self.replica_sets(), &set)["metadata"]["uid"]);
        for number in 0..replicas {
            let metadata = json!({"name": format!("{app}-{number}"), "labels": labels, "ownerReferences": owner});
            self.add_pod(metadata, spec.clone());
        }
    }

    pub fn set_replicas(&self, app: &str, replicas: usize) {
        self.api.patch(&format!("{}/{app}", self.replica_sets()), &json!({"spec": {"replicas": replicas}}));
    }

    /// Makes the pod again, with no node.
    pub fn recreate(&self, pod: &Value) {
        let mut spec = pod["spec"].clone();
        spec["nodeName"].take();
        self.add_pod(json!({"name": format!("{}-again", name(pod))}), spec);
    }

    pub fn set_ready(&self, pod: &str, is_ready: bool) {
        self.api.patch(&format!("{}/{pod}/status", self.pods), &running(is_ready));
    }

    pub fn workload_pods(&self) -> Vec<Value> {
        self.api.list(&format!("{}?labelSelector=app", self.pods))
    }

    /// The scheduler learns of nodes and pods in order. Once it puts a new pod on a new node, it knows all before them.
    pub fn let_the_scheduler_catch_up(&self) {
        let node = format!("{}-probe", self.name);
        let labels = json!({CLUSTER_LABEL: node});
        self.api.create(
            NODES,
            &json!({"metadata": {"name": node, "labels": labels}, "status": {"capacity": {"pods": "9"}}}),
        );
        self.add_pod(
            json!({"name": "probe"}),
            json!({"nodeSelector": labels, "containers": [container("probe", "0", "0")]}),
        );
        wait_for("the probe", || self.api.list(&self.unplaced()).is_empty().then_some(()));
        self.remove_node(&node);
    }

    fn unplaced(&self) -> String {
        format!("{}?fieldSelector=spec.nodeName=", self.pods)
    }

    /// Waits for the scheduler to try each pod. Deletes those that it found no node for, and returns their names.
    pub fn schedule(&self) -> Vec<String> {
        let is_refused = |pod: &Value| pod["status"]["conditions"][0]["reason"] == "Unschedulable";
        let left = wait_for("the scheduler", || {
            Some(self.api.list(&self.unplaced())).filter(|pods| pods.iter().all(is_refused))
        });
        self.api.delete(&self.unplaced());
        left.iter().map(|pod| name(pod).into()).collect()
    }

    pub fn add_budget(&self, name: &str, app: &str, spec: Value) {
        self.api.create(&self.budgets, &json!({"metadata": {"name": name, "labels": {"app": app}}, "spec": spec}));
    }

    /// The budgets, once their status tells of the pods as they are now.
    pub fn settled_budgets(&self) -> Vec<Value> {
        let pods = self.workload_pods();
        let is_settled = |budget: &Value| {
            let own = pods.iter().filter(|pod| pod["metadata"]["labels"] == budget["metadata"]["labels"]);
            budget["status"]["expectedPods"] == own.clone().count()
                && budget["status"]["currentHealthy"] == own.filter(|pod| is_ready(pod)).count()
        };
        wait_for("the budgets", || {
            let budgets = self.api.list(&self.budgets);
            let Some(stale) = budgets.iter().find(|budget| !is_settled(budget)) else { return Some(budgets) };
            // When a pod with two budgets changes, the controller looks at only one. An edit brings it to the other.
            let edit = json!({"metadata": {"annotations": {"seen": stale["metadata"]["resourceVersion"]}}});
            self.api.patch(&format!("{}/{}", self.budgets, name(stale)), &edit);
            None
        })
    }

    /// Whether the Eviction API lets the pod go.
    pub fn evict(&self, pod: &Value, query: &str) -> bool {
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name(pod)}});
        let path = format!("{}/{}/eviction{query}", self.pods, name(pod));
        let (status, answer) = self.api.request(Method::POST, &path, Some(&eviction));
        // 429 is for a spent budget, and 500 for a pod that has two.
        assert!([201, 429, 500].contains(&status), "{answer}");
        status == 201
    }

    fn nodes(&self) -> String {
        format!("{NODES}?labelSelector={CLUSTER_LABEL}={}", self.name)
    }

    /// What `kubectl get nodes,pods,pdb -A -o json` would print if this cluster were alone.
    pub fn dump(&self) -> Value {
        let [nodes, pods, daemons] = [&self.nodes(), &self.pods, &self.daemons].map(|path| self.api.list(path));
        let items = [nodes, pods, daemons, self.settled_budgets()].concat();
        json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}})
    }

    /// The scheduler looks at every node for every pod, so a finished cluster would slow the others.
    pub fn remove(self) {
        self.api.delete(&self.nodes());
    }
}
