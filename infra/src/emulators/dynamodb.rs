use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use dynoxide::Database;
use tokio::net::TcpListener;

use crate::data::Data;

/// A sweep reads every table. DynamoDB itself may take days, so nothing can rely on it being prompt.
const TTL_SWEEP_PERIOD: Duration = Duration::from_mins(10);

pub fn open(data: &Data) -> Result<Database> {
    let Some(path) = data.path("tables.sqlite") else {
        return Ok(Database::memory()?);
    };
    let path = path.to_str().context("the data folder's path is not UTF-8")?;
    let database = Database::new(path).with_context(|| format!("cannot open {path}"))?;
    // This sets `synchronous=NORMAL`: twice the writes, and still nothing lost when the process is killed.
    database.disable_bulk_loading()?;
    Ok(database)
}

pub async fn serve(listener: TcpListener, database: Database) -> Result<()> {
    tokio::spawn(remove_expired_items(database.clone()));
    let serving = dynoxide::server::serve_with_shutdown(listener, database, std::future::pending());
    serving.await.map_err(|error| anyhow!(error))
}

async fn remove_expired_items(database: Database) {
    loop {
        let database = database.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || database.sweep_ttl()).await {
            tracing::warn!("cannot remove expired items: {error}");
        }
        tokio::time::sleep(TTL_SWEEP_PERIOD).await;
    }
}
