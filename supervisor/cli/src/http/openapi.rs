//! The OpenAPI description. Its parameters and error codes come from the code that serves them.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::LazyLock;

use clap::Arg;
use docmoat_protocol::caps;
use docmoat_supervisor::ErrorCode;
use serde_json::{Value, json};

use super::query::Operation;

pub fn document() -> &'static str {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| complete().to_string());
    &DOCUMENT
}

fn complete() -> Value {
    let mut document: Value = serde_json::from_str(include_str!("openapi.json")).expect("a test parses it");
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    let codes: Vec<&str> = ErrorCode::ALL.iter().map(|code| code.name()).collect();
    document["components"]["schemas"]["Error"]["properties"]["code"]["examples"] = codes.into();

    let mut codes_by_status = BTreeMap::<u16, Vec<&str>>::new();
    for code in ErrorCode::ALL.iter().filter(|code| !matches!(code, ErrorCode::ForbiddenPath | ErrorCode::Unreachable))
    {
        codes_by_status.entry(code.http_status()).or_default().push(code.name());
    }
    for operation in Operation::ALL {
        let post = &mut document["paths"][format!("/v1/{}", operation.name())]["post"];
        let password = json!({ "$ref": "#/components/parameters/Password" });
        post["parameters"] = operation.parameters().get_arguments().map(parameter).chain([password]).collect();
        post["requestBody"] = json!({ "$ref": "#/components/requestBodies/Document" });
        post["responses"]["200"] = success(*operation);
        for (status, codes) in &codes_by_status {
            let content = json!({ "application/json": { "schema": { "$ref": "#/components/schemas/Failure" } } });
            post["responses"][status.to_string()] = json!({ "description": codes.join(", "), "content": content });
        }
    }
    document
}

fn success(operation: Operation) -> Value {
    let named = |name: &str| json!({ "schema": { "$ref": format!("#/components/schemas/{name}") } });
    let text = json!({ "schema": { "type": "string" } });
    let reading = |name| json!({ "application/json": named(name), "text/markdown": text, "text/plain": text });
    let content = match operation {
        Operation::Read => reading("Reading"),
        Operation::Chunk => json!({ "application/json": named("Chunked"), "application/x-ndjson": text }),
        Operation::Info => reading("Info"),
        Operation::Search => reading("Findings"),
        Operation::Render => json!({ "image/png": {}, "image/jpeg": {} }),
    };
    let codes = json!({ "description": "Codes, with commas between", "schema": { "type": "string" } });
    let mut headers = json!({ "X-Docmoat-Limitations": codes });
    if operation != Operation::Render {
        headers["X-Docmoat-Extracted"] = named("Extracted");
        headers["X-Docmoat-Next-Cursor"] = text;
    }
    json!({ "description": "In the form that `format` names", "headers": headers, "content": content })
}

fn parameter(arg: &Arg) -> Value {
    let possible = arg.get_possible_values();
    let choices: Vec<&str> = possible.iter().flat_map(|choice| choice.get_name_and_aliases()).collect();
    let schema = match arg.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
        _ if !arg.get_action().takes_values() => json!({ "type": "boolean" }),
        _ if !choices.is_empty() => json!({ "type": "string", "enum": choices }),
        _ if arg.get_value_parser().type_id() == TypeId::of::<NonZeroU64>() => {
            json!({ "type": "integer", "minimum": 1, "maximum": u64::MAX })
        }
        Some("N") => json!({ "type": "integer", "minimum": 1, "maximum": u32::MAX }),
        Some("SECONDS") => json!({ "type": "number", "minimum": 0.001, "maximum": 604_800 }),
        Some("ZOOM") => json!({ "type": "number", "exclusiveMinimum": 0, "maximum": 8 }),
        Some("PIXELS") => json!({ "type": "integer", "minimum": 1, "maximum": caps::PICTURE_SIDE }),
        Some("X,Y,W,H") => {
            json!({ "type": "string", "pattern": r"^([0-9]{1,6}(\.[0-9]+)?,){2}[1-9][0-9]{0,5}(\.[0-9]+)?,[1-9][0-9]{0,5}(\.[0-9]+)?$" })
        }
        Some("SIZE") => json!({ "type": "string", "pattern": "^[0-9]{1,9}([kMG]B|[KMG]iB)?$" }),
        Some("NUMBER") => json!({ "type": "string", "pattern": r"^[1-9][0-9]{0,8}(\.[1-9][0-9]{0,8}){0,7}$" }),
        Some("COUNT") => json!({ "type": "integer", "minimum": 0, "maximum": u32::MAX }),
        Some("CELLS") => json!({ "type": "string", "examples": ["Budget!A1:F200"] }),
        Some("RANGE") => json!({ "type": "string", "examples": ["1,3,7-9", "Summary"] }),
        _ => json!({ "type": "string", "minLength": u8::from(arg.is_required_set()) }),
    };
    json!({
        "name": arg.get_id().as_str(),
        "in": "query",
        "required": arg.is_required_set(),
        "allowEmptyValue": !arg.is_required_set(),
        "description": arg.get_help().map(ToString::to_string),
        "schema": schema,
    })
}
