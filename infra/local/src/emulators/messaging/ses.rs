//! SES v2's `SendEmail`, for a simple message.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value, json};

use super::world::{Channel, Fault, Shared};

pub async fn send_email(State(world): State<Shared>, Json(request): Json<Value>) -> Response {
    let message = &request["Content"]["Simple"];
    let header = |header: &Value| Some((header["Name"].as_str()?.to_owned(), header["Value"].clone()));
    let headers: Map<_, _> = message["Headers"].as_array().into_iter().flatten().filter_map(header).collect();
    let email = json!({
        "from": request["FromEmailAddress"],
        "to": request["Destination"]["ToAddresses"][0],
        "subject": message["Subject"]["Data"],
        "text": message["Body"]["Text"]["Data"],
        "headers": headers,
    });
    let (status, code) = match world.lock().send(Channel::Email, email) {
        Ok(()) => return Json(json!({"MessageId": "local"})).into_response(),
        Err(Fault::Throttle) => (StatusCode::TOO_MANY_REQUESTS, "TooManyRequestsException"),
        Err(Fault::Reject) => (StatusCode::BAD_REQUEST, "MessageRejected"),
        Err(Fault::Error) => (StatusCode::INTERNAL_SERVER_ERROR, "InternalFailure"),
    };
    (status, [("x-amzn-errortype", code)], Json(json!({}))).into_response()
}
