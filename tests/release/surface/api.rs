//! Routes, with their parameters, fields and choices. The names of schemas are free to change.

use serde_json::Value;

use super::{Statements, assert_kept};

#[test]
fn no_released_route_parameter_or_field_has_gone() {
    assert_kept("openapi.json.gz", statements, &serde_json::to_string(&flockline::openapi()).unwrap());
}

fn statements(openapi: &str) -> Statements {
    let document: Value = serde_json::from_str(openapi).unwrap();
    let mut reader = Reader { document: &document, within: Vec::new(), found: Statements::new() };
    for (path, methods) in entries(&document["paths"]) {
        for (method, operation) in entries(methods) {
            reader.operation(&format!("{} {path}", method.to_uppercase()), operation);
        }
    }
    reader.found
}

struct Reader<'a> {
    document: &'a Value,
    /// The schemas that are being read, so that one which holds itself is read once.
    within: Vec<&'a Value>,
    found: Statements,
}

impl<'a> Reader<'a> {
    fn operation(&mut self, route: &str, operation: &'a Value) {
        self.found.insert(route.to_owned());
        for parameter in items(&operation["parameters"]) {
            let parameter = self.resolve(parameter);
            let place = format!("{route} takes {} in the {}", parameter["name"], parameter["in"]);
            if parameter["required"] != true {
                self.found.insert(format!("{place}, or does without"));
            }
            self.schema(&place, &parameter["schema"]);
        }
        for (_, content) in entries(&self.resolve(&operation["requestBody"])["content"]) {
            self.schema(&format!("{route} takes body"), &content["schema"]);
        }
        for (status, response) in entries(&operation["responses"]) {
            for (_, content) in entries(&self.resolve(response)["content"]) {
                self.schema(&format!("{route} gives {status} body"), &content["schema"]);
            }
        }
    }

    fn schema(&mut self, place: &str, schema: &'a Value) {
        let schema = self.resolve(schema);
        self.found.insert(place.to_owned());
        if schema.is_null() || self.within.iter().any(|outer| std::ptr::eq(*outer, schema)) {
            return;
        }
        self.within.push(schema);
        self.found.extend(items(&schema["enum"]).map(|choice| format!("{place} = {choice}")));
        for (name, property) in entries(&schema["properties"]) {
            self.schema(&format!("{place}.{name}"), property);
        }
        let parts = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|kind| items(&schema[kind]));
        parts.chain([&schema["items"]]).for_each(|part| self.schema(place, part));
        self.within.pop();
    }

    fn resolve(&self, value: &'a Value) -> &'a Value {
        value["$ref"].as_str().map_or(value, |target| self.document.pointer(&target[1..]).unwrap())
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
