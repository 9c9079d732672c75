use anyhow::{Result, ensure};
use flockline_engine::operator;
use flockline_model::TweetId;
use serde_json::json;

use crate::site::Target;

#[derive(clap::Args)]
pub struct Explain {
    /// A username or an id
    account: String,
    /// The tweet's id
    tweet: TweetId,
    /// Where the account is, such as FR [default: the stack's `DefaultCountry`]
    #[arg(long, value_parser = country_code)]
    country: Option<String>,
    #[command(flatten)]
    target: Target,
}

impl Explain {
    /// Prints the fields of the explain route.
    pub async fn run(self) -> Result<()> {
        let site = self.target.site().await?;
        let owner = site.account(&self.account).await?.id;
        let explanation = operator::explain(&site.store, owner, self.country, self.tweet).await?;
        let fields = [
            ("in_home", json!(explanation.is_in_home().to_string())),
            ("reason", json!(explanation.placement)),
            ("through", json!(explanation.through)),
            ("shown_as", json!(explanation.shown_as)),
            ("community_id", json!(explanation.community)),
            ("tag", json!(explanation.hashtag)),
            ("detail", json!(explanation.sentence())),
        ];
        for (name, value) in fields.iter().filter_map(|(name, value)| Some((name, value.as_str()?))) {
            println!("{name}: {value}");
        }
        Ok(())
    }
}

fn country_code(code: &str) -> Result<String> {
    ensure!(code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()), "it is not two letters");
    Ok(code.to_ascii_uppercase())
}
