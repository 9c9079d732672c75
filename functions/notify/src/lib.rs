use flockline_lambda::{Environment, Error, Handler};

pub fn handler(_: &Environment) -> Result<Handler, Error> {
    Err("not built yet".into())
}
