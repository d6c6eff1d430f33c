//! A control plane with the scheduler and the controller of budgets, and a client for it.

use reqwest::{Certificate, Client, Identity, Method};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::control_plane::ControlPlane;
use crate::installed::make_certificates;
use crate::support::Dir;
use crate::support::daemon::{Daemon, wait_for};

pub struct Api {
    client: Client,
    runtime: Runtime,
    _controllers: [Daemon; 2],
    control_plane: ControlPlane,
    _dir: Dir,
}

impl Api {
    pub fn start() -> Self {
        let dir = Dir::new().using("kubernetes");
        make_certificates(&dir);
        // Nothing here makes service accounts, or lifts the taint that a new node would get.
        let options =
            "--disable-admission-plugins ServiceAccount,TaintNodesByCondition --enable-priority-and-fairness=false";
        let control_plane = ControlPlane::start(&dir, options);

        #[expect(deprecated, reason = "it is the provider that poolguard is built with")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let identity = Identity::from_pem((dir.read("client.key") + &dir.read("client.pem")).as_bytes()).unwrap();
        let authority = Certificate::from_pem(&dir.read_bytes("ca.pem")).unwrap();
        let client = Client::builder().no_proxy().identity(identity).tls_certs_only([authority]).build().unwrap();
        let runtime = Runtime::new().unwrap();
        wait_for("the API server", || {
            let answer = runtime.block_on(async { client.get(format!("{}/readyz", control_plane.url)).send().await });
            answer.ok().filter(|answer| answer.status().is_success())
        });

        let kubeconfig = json!({
            "current-context": "it",
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "clusters": [{"name": "it", "cluster": {"server": control_plane.url, "certificate-authority": "ca.pem"}}],
            "users": [{"name": "it", "user": {"client-certificate": "client.pem", "client-key": "client.key"}}],
        });
        dir.write("kubeconfig", kubeconfig.to_string());
        let options =
            "--kubeconfig kubeconfig --secure-port 0 --leader-elect=false --kube-api-qps 1000 --kube-api-burst 1000";
        let controllers = [
            Daemon::start(&dir, &format!("kube-scheduler {options}"), "scheduler.log"),
            Daemon::start(&dir, &format!("kube-controller-manager {options} --controllers disruption"), "budgets.log"),
        ];
        Self { client, runtime, _controllers: controllers, control_plane, _dir: dir }
    }

    /// The status and the body.
    pub fn request(&self, method: Method, path: &str, body: Option<&Value>) -> (u16, Value) {
        let format = if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
        let request = self.client.request(method, format!("{}/{path}", self.control_plane.url));
        let request = request.header("Content-Type", format).body(body.map(Value::to_string).unwrap_or_default());
        self.runtime.block_on(async {
            let answer = request.send().await.unwrap();
            (answer.status().as_u16(), serde_json::from_slice(&answer.bytes().await.unwrap()).unwrap())
        })
    }

    fn expect_success(&self, method: Method, path: &str, body: Option<&Value>) -> Value {
        let (status, answer) = self.request(method, path, body);
        assert!(status < 300, "{path}: {answer}");
        answer
    }

    pub fn create(&self, path: &str, object: &Value) -> Value {
        self.expect_success(Method::POST, &format!("{path}?fieldValidation=Strict"), Some(object))
    }

    pub fn patch(&self, path: &str, patch: &Value) {
        self.expect_success(Method::PATCH, path, Some(patch));
    }

    pub fn delete(&self, path: &str) {
        self.expect_success(Method::DELETE, path, None);
    }

    /// The items as `kubectl get` prints them.
    pub fn list(&self, path: &str) -> Vec<Value> {
        let mut list = self.expect_success(Method::GET, path, None);
        let mut items: Vec<Value> = serde_json::from_value(list["items"].take()).unwrap();
        for item in &mut items {
            item["apiVersion"] = list["apiVersion"].clone();
            item["kind"] = list["kind"].as_str().unwrap().trim_end_matches("List").into();
            item["metadata"].as_object_mut().unwrap().remove("managedFields");
        }
        items
    }
}
