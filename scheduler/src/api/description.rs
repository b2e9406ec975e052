//! A route is served and described in one step, so that the OpenAPI description cannot leave one out.

use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::routing::{MethodFilter, on};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::{Api, refusal};
use crate::outbox::Event;

pub(super) struct Routes {
    router: Router<Arc<Api>>,
    paths: Value,
    answers: SchemaGenerator,
}

pub(super) struct Operation<'a> {
    entry: &'a mut Value,
    answers: &'a mut SchemaGenerator,
}

/// Written out in place, since what is read and what is written differ in which keys may be missing.
fn asked<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn content(kind: &str, schema: Value) -> Value {
    json!({ kind: { "schema": schema } })
}

impl Routes {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
        Self { router: Router::new(), paths: json!({}), answers: settings.for_serialize().into_generator() }
    }

    /// `route` is a method and a path, and `name` is what generated clients call it.
    pub fn add<T: 'static>(
        &mut self,
        route: &str,
        name: &str,
        handler: impl Handler<T, Arc<Api>>,
        summary: &str,
    ) -> Operation<'_> {
        let (method, path) = route.split_once(' ').unwrap_or_default();
        let filter = match method {
            "GET" => MethodFilter::GET,
            "PUT" => MethodFilter::PUT,
            "DELETE" => MethodFilter::DELETE,
            _ => MethodFilter::POST,
        };
        self.router = std::mem::take(&mut self.router).route(path, on(filter, handler));
        let parameters = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')).map(|name| {
            let schema = if name == "digest" { asked::<reelmill_shared::Digest>() } else { asked::<String>() };
            json!({ "name": name, "in": "path", "required": true, "schema": schema })
        });
        let error = content("application/json", self.answers.subschema_for::<refusal::Body>().to_value());
        let entry = &mut self.paths[path][method.to_lowercase()];
        *entry = json!({
            "operationId": name,
            "summary": summary,
            "parameters": parameters.collect::<Value>(),
            "responses": {
                "4XX": { "description": "The request is refused", "content": error },
                "503": { "description": "A store is out of reach; send the request again", "content": error },
            },
        });
        Operation { entry, answers: &mut self.answers }
    }

    pub fn finish(mut self) -> (Router<Arc<Api>>, Value) {
        let event = content("application/json", self.answers.subschema_for::<Event>().to_value());
        let description = json!({
            "openapi": "3.1.0",
            "info": { "title": "reelmill", "version": env!("CARGO_PKG_VERSION") },
            "security": [{ "token": [] }],
            "paths": self.paths,
            "webhooks": { "event": { "post": {
                "summary": "Signed as the Standard Webhooks specification says",
                "requestBody": { "required": true, "content": event },
                "responses": { "2XX": { "description": "It is not sent again" } },
            } } },
            "components": {
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
                "schemas": self.answers.take_definitions(true),
            },
        });
        (self.router, description)
    }
}

impl Operation<'_> {
    pub fn query<T: JsonSchema>(self) -> Self {
        let whole = asked::<T>();
        for (name, schema) in whole["properties"].as_object().into_iter().flatten() {
            let (mut schema, required) = (schema.clone(), whole["required"].as_array().into_iter().flatten());
            // A query has no null: what is not wanted is left out.
            for key in ["type", "enum"] {
                if let Some(choices) = schema.get_mut(key).and_then(Value::as_array_mut) {
                    choices.retain(|choice| !choice.is_null() && choice != "null");
                }
            }
            if let Some(keys) = schema.as_object_mut() {
                keys.retain(|_, value| !value.is_null());
            }
            let required = required.into_iter().any(|it| it == name);
            if let Some(parameters) = self.entry["parameters"].as_array_mut() {
                parameters.push(json!({ "name": name, "in": "query", "required": required, "schema": schema }));
            }
        }
        self
    }

    pub fn header(self, name: &str) -> Self {
        if let Some(parameters) = self.entry["parameters"].as_array_mut() {
            parameters.push(json!({ "name": name, "in": "header", "schema": asked::<String>() }));
        }
        self
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        self.entry["requestBody"] = json!({ "required": true, "content": content("application/json", asked::<T>()) });
        self
    }

    pub fn may_take<T: JsonSchema>(self) -> Self {
        let operation = self.takes::<T>();
        operation.entry["requestBody"]["required"] = false.into();
        operation
    }

    pub fn takes_bytes(self) -> Self {
        let bytes = content("application/octet-stream", json!({ "type": "string", "format": "binary" }));
        self.entry["requestBody"] = json!({ "content": bytes });
        self
    }

    /// JSON Lines, which OpenAPI 3.1 has no words for.
    pub fn takes_lines<First: JsonSchema, Others: JsonSchema>(self) -> Self {
        let operation = self.takes_bytes();
        let body = &mut operation.entry["requestBody"];
        body["description"] = "JSON Lines: `x-first-line`, and then `x-other-lines`".into();
        (body["x-first-line"], body["x-other-lines"]) = (asked::<First>(), asked::<Others>());
        operation
    }

    pub fn gives<T: JsonSchema>(self) {
        let schema = self.answers.subschema_for::<T>().to_value();
        self.entry["responses"]["200"] =
            json!({ "description": "Done", "content": content("application/json", schema) });
    }

    pub fn gives_bytes(self, kind: &str) -> Self {
        self.entry["responses"]["200"] = json!({ "description": "Done", "content": { kind: {} } });
        self
    }

    pub fn or_a_range(self) {
        self.entry["responses"]["304"] = json!({ "description": "The client has it already" });
        self.entry["responses"]["206"] =
            json!({ "description": "The part that `Range` names", "content": { "*/*": {} } });
    }

    pub fn gives_nothing(self) {
        self.entry["responses"]["204"] = json!({ "description": "Done" });
    }
}
