//! A Kubernetes validating webhook, for `AdmissionReview` v1.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Body;
use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use poolguard::{Engine, Status, escape};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::data_api::{denials, warnings};
use super::records::Decision;
use super::service::{Failure, Service};

/// The API server takes objects of up to 3 MiB, and a review holds two.
pub const MAX_BODY_MIB: u32 = 16;
const PATH: &str = "/validate";

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    uid: String,
    operation: String,
    sub_resource: Option<String>,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

pub fn router(service: Arc<Service>) -> Router {
    Router::new().route(PATH, post(validate)).with_state(service)
}

async fn validate(State(service): State<Arc<Service>>, body: Body) -> Result<Json<Value>, Failure> {
    let start = Instant::now();
    let answer = service.run(body, respond).await;
    service.records.decided("webhook", start, answer.as_ref().map(|(_, decision)| decision))?;
    Ok(Json(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": answer?.0})))
}

fn respond(engine: &Engine, body: &str) -> Result<(Value, Decision), Failure> {
    let Review { request } =
        serde_json::from_str(body).map_err(|error| Failure::unreadable("an AdmissionReview", &error))?;
    let mut response = json!({"uid": request.uid, "allowed": true});
    if matches!(&*request.operation, "DELETE" | "CONNECT")
        || matches!(request.sub_resource.as_deref(), Some("status" | "scale"))
    {
        return Ok((response, Decision::unchecked(PATH)));
    }
    let old = request.old_object.filter(|_| request.operation == "UPDATE");
    let report = engine.admit(request.object.map_or("null", RawValue::get), old.map(RawValue::get));
    response["warnings"] = warnings(&report).map(|warning| escape::printable(&warning)).collect();
    if report.status != Status::Passed {
        let gaps = report.errors.iter().map(|error| format!("it could not be checked: {}", error.message));
        let message = denials(&report).chain(gaps).collect::<Vec<_>>().join("; ");
        response["allowed"] = false.into();
        response["status"] = json!({"code": 403, "reason": "Forbidden", "message": escape::printable(&message)});
    }
    Ok((response, Decision::of_report(PATH, &report)))
}
