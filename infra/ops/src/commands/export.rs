use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use flockline_model::Account;
use flockline_store::archive;
use futures::TryStreamExt;
use futures::stream::BoxStream;
use serde::Serialize;

use crate::export_header::Header;
use crate::site::Site;

pub async fn export(site: &Site, account: Option<&str>, path: &Path) -> Result<()> {
    let (accounts, is_whole) = (site.accounts(account).await?, account.is_none());
    let file = create_private(path)?;
    let records = if path.extension().is_some_and(|extension| extension == "gz") {
        let mut gzip = GzEncoder::new(file, Compression::default());
        let records = write_records(site, accounts, is_whole, &mut gzip).await?;
        // Dropping it would write the trailer too, but would not say if that failed.
        gzip.finish()?;
        records
    } else {
        write_records(site, accounts, is_whole, file).await?
    };
    println!("{records} records are in {}", path.display());
    Ok(())
}

/// For its owner's eyes alone, and never in place of another.
pub fn create_private(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .write(true)
        .create_new(true)
        .open(path)
        .with_context(|| format!("cannot create {}", path.display()))
}

async fn write_records(
    site: &Site,
    mut accounts: BoxStream<'_, Result<Account>>,
    is_whole: bool,
    out: impl Write,
) -> Result<u64> {
    let mut out = BufWriter::new(out);
    write_line(&mut out, &Header { flockline_export: Header::FORMAT, records: None })?;
    let mut records = 0;
    let mut write = |record| {
        records += 1;
        write_line(&mut out, &record)
    };
    while let Some(account) = accounts.try_next().await? {
        archive::export(&site.store, account, &mut write).await?;
    }
    if is_whole {
        archive::export_common(&site.store, &mut write).await?;
    }
    write_line(&mut out, &Header { flockline_export: Header::FORMAT, records: Some(records) })?;
    out.flush()?;
    Ok(records)
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    Ok(writeln!(out)?)
}
