//! OPA's Data API, `/health` and `/metrics`.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use poolguard::{Blame, Engine, Finding, Input, Query, Report, Severity, Status};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use tower_http::decompression::RequestDecompressionLayer;

use super::records::Decision;
use super::service::{Failure, Service};

pub fn router(service: Arc<Service>, token: Option<String>) -> Router {
    let needs_input = async || Failure::bad_request("a decision needs `POST` with an `input`");
    let mut guarded = Router::new()
        .route("/v1/data/{*path}", post(decide).fallback(needs_input).layer(RequestDecompressionLayer::new()))
        .route("/metrics", get(metrics))
        .fallback(async || Failure::not_found());
    if let Some(token) = token {
        guarded = guarded.layer(middleware::from_fn_with_state(Arc::from(token), authorize));
    }
    guarded.route("/health", get(async || Json(json!({})))).with_state(service)
}

async fn authorize(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    if credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && given.as_bytes().ct_eq(token.as_bytes()).into()
    }) {
        return next.run(request).await;
    }
    (
        [(header::WWW_AUTHENTICATE, "Bearer")],
        Failure(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong".into()),
    )
        .into_response()
}

async fn metrics(State(service): State<Arc<Service>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], service.records.metrics())
}

async fn decide(
    State(service): State<Arc<Service>>,
    Path(path): Path<String>,
    body: Body,
) -> Result<Json<Value>, Failure> {
    let start = Instant::now();
    let answer = service.run(body, move |engine, body| answer(engine, &path, body)).await;
    service.records.decided("data", start, answer.as_ref().map(|(_, decision)| decision))?;
    Ok(Json(answer?.0))
}

fn answer(engine: &Engine, path: &str, body: &str) -> Result<(Value, Decision), Failure> {
    #[derive(Deserialize)]
    struct Request<'a> {
        #[serde(borrow)]
        input: Option<&'a RawValue>,
    }
    let steps: Vec<_> = path.split('/').filter(|step| !step.is_empty()).collect();
    let request: Request =
        serde_json::from_str(body).map_err(|error| Failure::unreadable("a JSON object with an `input`", &error))?;
    let input = request.input.map(RawValue::get).filter(|input| input.starts_with('[') || input.contains(':'));
    let input =
        Input::bytes("input.json", input.ok_or(Failure::bad_request("the request has no `input`, or an empty one"))?);
    let read: fn(&Report) -> Value = match steps[..] {
        ["poolguard"] => |report| json!({"allow": allow(report), "deny": deny(report), "warn": warn(report)}),
        ["poolguard", "allow"] => allow,
        ["poolguard", "deny"] => deny,
        ["poolguard", "warn"] => warn,
        ["poolguard", "impact"] => |report| json!(report.impact),
        ["poolguard", "pools"] => |report| json!(report.whole_pools),
        ["poolguard", "report"] => |report| json!(report),
        _ => return Ok((query(engine, &steps, input)?, Decision::of_query(path))),
    };
    let lists_pools = steps == ["poolguard", "pools"];
    if !lists_pools && !engine.rules().iter().any(|rule| rule.enabled) {
        return Err(Failure::internal("no rule would run"));
    }
    let report = if lists_pools { engine.pools(vec![input], |_, _| {}) } else { engine.check(vec![input]) };
    match report.errors.iter().max_by_key(|error| error.blame) {
        Some(error) if error.blame == Blame::Policy => Err(Failure::internal(&error.message)),
        Some(error) => Err(Failure::bad_request(format!("input: {}", error.message))),
        None => Ok((json!({"result": read(&report)}), Decision::of_report(path, &report))),
    }
}

fn query(engine: &Engine, steps: &[&str], input: Input) -> Result<Value, Failure> {
    let path: Vec<_> = steps.iter().map(|step| step.to_string()).collect();
    match engine.query(&path, input).map_err(Failure::internal)? {
        Query::Value(value) => Ok(json!({"result": value})),
        Query::Undefined => Ok(json!({})),
        Query::NoSuchPath => Err(Failure::not_found()),
        Query::BadInput(why) => Err(Failure::bad_request(format!("input: {why}"))),
    }
}

fn allow(report: &Report) -> Value {
    (report.status == Status::Passed).into()
}

fn deny(report: &Report) -> Value {
    denials(report).collect()
}

fn warn(report: &Report) -> Value {
    warnings(report).collect()
}

fn line(finding: &Finding) -> String {
    format!("[{}] {}", finding.rule, finding.headline())
}

pub fn denials(report: &Report) -> impl Iterator<Item = String> {
    report.findings.iter().filter(|finding| report.is_failed_by(finding)).map(line)
}

pub fn warnings(report: &Report) -> impl Iterator<Item = String> {
    report
        .findings
        .iter()
        .filter(|finding| !report.is_failed_by(finding) && finding.severity > Severity::Note)
        .map(line)
}
