//! The admission webhook, alone and behind a real kube-apiserver.

use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::installed::{curl, make_certificates};
use crate::support::Dir;
use crate::support::daemon::{Server, listening_url, wait_for};

fn start(dir: &Dir) -> (Server, String) {
    make_certificates(dir);
    let server = Server::start(dir, "--webhook-addr 127.0.0.1:0 --webhook-cert server.pem --webhook-key server.key");
    (server, listening_url(dir, "webhook"))
}

/// An autoscaled pool. With `min` above 10 it has an error, and otherwise a warning.
fn pool(min: u32, label: &str) -> Value {
    json!({
        "apiVersion": "eks.services.k8s.aws/v1alpha1",
        "kind": "Nodegroup",
        "metadata": {"name": "web", "labels": {"edition": label}},
        "spec": {"scalingConfig": {"minSize": min, "maxSize": 10, "desiredSize": 5}},
    })
}

#[test]
fn only_new_or_changed_errors_are_denied() {
    let dir = Dir::new();
    let (server, url) = start(&dir);
    let review = |mut request: Value| {
        request["uid"] = "7".into();
        dir.write(
            "review",
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string(),
        );
        let response =
            curl(&dir, &format!("--cacert ca.pem --data-binary @review {url}/validate")).1["response"].take();
        assert_eq!(response["uid"], "7");
        response
    };
    let allows = |request| review(request)["allowed"].as_bool().unwrap();
    let warned = review(json!({"operation": "CREATE", "object": pool(1, "a")}));
    assert!(
        warned["allowed"] == true && warned["warnings"][0].as_str().unwrap().contains("count-not-ignored"),
        "{warned}"
    );
    assert!(!allows(json!({"operation": "CREATE", "object": pool(20, "a")})));
    assert!(!allows(json!({"operation": "CREATE", "object": null})));
    assert!(!allows(json!({"operation": "UPDATE", "object": pool(20, "a"), "oldObject": pool(1, "a")})));
    assert!(!allows(json!({"operation": "UPDATE", "object": pool(30, "a"), "oldObject": pool(20, "a")})));
    assert!(allows(json!({"operation": "UPDATE", "object": pool(20, "b"), "oldObject": pool(20, "a")})));
    assert!(allows(json!({"operation": "DELETE", "object": null, "oldObject": pool(20, "a")})));
    for subresource in ["status", "scale"] {
        assert!(allows(
            json!({"operation": "UPDATE", "subResource": subresource, "object": pool(20, "a"), "oldObject": pool(1, "a")})
        ));
    }
    for path in ["health", "metrics", "v1/data/poolguard/allow"] {
        assert_eq!(curl(&dir, &format!("--cacert ca.pem {url}/{path}")).0, 404);
    }
    dir.write("poolguard.toml", "fail_on = 'warning'");
    server.daemon.signal("HUP");
    wait_for("the reload", || dir.read("server.log").contains("reloaded").then_some(()));
    assert!(!allows(json!({"operation": "CREATE", "object": pool(1, "a")})));
    assert!(allows(json!({"operation": "UPDATE", "object": pool(1, "a"), "oldObject": pool(20, "a")})));
}

#[test]
fn the_api_server_trusts_an_authority_that_outlasts_renewals() {
    let objects = Dir::new().using("peers").sh("conftest parse $PROJECT/docs/webhook.yaml").succeeds().json();
    let find = |kind: &str, field: &str, value: &Value| {
        let is_it = |object: &&Value| object["kind"] == kind && object.pointer(field) == Some(value);
        objects.as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("no {kind} has {value}"))
    };
    let named = |kind| find(kind, "/metadata/name", &json!("poolguard"));
    let mounted = &named("Deployment")["spec"]["template"]["spec"]["volumes"][0]["secret"]["secretName"];
    let served = find("Certificate", "/spec/secretName", mounted);
    let issuer = find("Issuer", "/metadata/name", &served["spec"]["issuerRef"]["name"]);
    let authority = find("Certificate", "/spec/secretName", &issuer["spec"]["ca"]["secretName"]);
    assert!(authority["spec"]["isCA"] == true && authority["spec"]["privateKey"]["rotationPolicy"] == "Never");
    find("Issuer", "/metadata/name", &authority["spec"]["issuerRef"]["name"]);
    let trusted = &named("ValidatingWebhookConfiguration")["metadata"]["annotations"]["cert-manager.io/inject-ca-from"];
    assert_eq!(*trusted, format!("poolguard/{}", authority["metadata"]["name"].as_str().unwrap()));
}

#[test]
fn a_real_api_server_refuses_a_bad_pool_and_admits_a_good_one() {
    let dir = Dir::new().using("kubernetes").using("peers");
    let (_server, url) = start(&dir);
    let control_plane = ControlPlane::start(&dir, "");
    let create = |path: &str, object: &Value| {
        let options = "--cacert ca.pem --cert client.pem --key client.key -H 'Content-Type: application/json' --data-binary @object";
        curl(dir.write("object", object.to_string()), &format!("{options} '{}/{path}'", control_plane.url))
    };
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let definition = json!({
        "metadata": {"name": "nodegroups.eks.services.k8s.aws"},
        "spec": {
            "group": "eks.services.k8s.aws",
            "scope": "Cluster",
            "names": {"kind": "Nodegroup", "plural": "nodegroups"},
            "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": schema}],
        },
    });
    wait_for("the API server", || {
        (create("apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition).0 == 201).then_some(())
    });

    // The shipped manifests must be valid. Only the webhook's address differs here.
    for mut object in dir.sh("conftest parse $PROJECT/docs/webhook.yaml").succeeds().json().as_array().unwrap().clone()
    {
        let (version, kind) =
            (object["apiVersion"].as_str().unwrap().to_owned(), object["kind"].as_str().unwrap().to_lowercase());
        let scope =
            object["metadata"]["namespace"].as_str().map(|name| format!("namespaces/{name}/")).unwrap_or_default();
        if version.starts_with("cert-manager.io") {
            continue;
        } else if kind == "validatingwebhookconfiguration" {
            object["webhooks"][0]["clientConfig"] =
                json!({"url": format!("{url}/validate"), "caBundle": dir.sh("base64 -w0 ca.pem").stdout});
        }
        let (status, body) = create(
            &format!(
                "{}/{version}/{scope}{kind}s?fieldValidation=Strict",
                if version == "v1" { "api" } else { "apis" }
            ),
            &object,
        );
        assert_eq!(status, 201, "{body}");
    }

    let pools = "apis/eks.services.k8s.aws/v1alpha1/nodegroups";
    let refusal = wait_for("the webhook", || {
        Some(create(&format!("{pools}?dryRun=All"), &pool(20, "a"))).filter(|(status, _)| *status == 403)
    });
    assert!(refusal.1["message"].as_str().unwrap().contains("denied the request: [invalid-bounds]"), "{refusal:?}");
    assert_eq!(create(pools, &pool(20, "a")).0, 403);
    assert_eq!(create(pools, &pool(1, "a")).0, 201);
}
