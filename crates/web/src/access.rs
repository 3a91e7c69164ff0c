//! The role that each route needs.

use std::collections::HashMap;

use affiant_register::Role;
use axum::http::Method;

const OPEN_PAGES: [&str; 4] = ["/login", "/login/provider", "/login/callback", "/assets/{name}"];

/// The role that each route needs. It is read from the OpenAPI document, so the two can't disagree.
pub(crate) struct Access(HashMap<(String, String), Option<Role>>);

impl Access {
    pub(crate) fn of(document: &utoipa::openapi::OpenApi) -> Self {
        let (document, mut roles) = (serde_json::to_value(document).unwrap_or_default(), HashMap::new());
        for (path, operations) in document["paths"].as_object().into_iter().flatten() {
            for (method, operation) in operations.as_object().into_iter().flatten() {
                let needs = &operation["security"][0];
                let role = serde_json::from_value(needs["token"][0].clone()).unwrap_or(Role::Admin);
                roles.insert(
                    (method.to_uppercase(), path.clone()),
                    (*needs != serde_json::json!({})).then_some(role),
                );
            }
        }
        Self(roles)
    }

    /// `None` if anyone may. Pages only show, so they need a viewer.
    pub(crate) fn needs(&self, method: &Method, route: &str) -> Option<Role> {
        let method = if method == Method::HEAD { "GET" } else { method.as_str() };
        match self.0.get(&(method.to_owned(), route.to_owned())) {
            Some(role) => *role,
            None => (!OPEN_PAGES.contains(&route)).then_some(Role::Viewer),
        }
    }
}
