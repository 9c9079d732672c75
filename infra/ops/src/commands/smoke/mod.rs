//! Uses a stack as two new users would, through its public addresses.

mod picture;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures::{SinkExt, StreamExt};
use reqwest::Url;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::client::{Client, Request};
use crate::deployed::Deployed;
use crate::site::Target;

/// Enough for cold functions and queue pollers.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Smoke {
    #[command(flatten)]
    target: Target,
    /// With --stack: the API's address, if it is not the stack's ApiUrl, such as a domain of your own
    #[arg(long, value_name = "URL", requires = "stack")]
    api: Option<Url>,
    /// With your own issuer: tokens of two subjects that have no account. Their accounts are erased afterwards
    #[arg(
        long,
        value_name = "A,B",
        env = "FLOCKLINE_SMOKE_TOKENS",
        hide_env_values = true,
        value_delimiter = ','
    )]
    tokens: Vec<String>,
}

impl Smoke {
    pub async fn run(self) -> Result<()> {
        ensure!(matches!(self.tokens.len(), 0 | 2), "--tokens takes two tokens");
        let stack = match &self.target.stack {
            Some(name) => Some(Deployed::find(name).await?),
            None => None,
        };
        let api = match (self.api, &stack) {
            (Some(api), _) => api,
            (None, Some(stack)) => stack.output("ApiUrl").context("the stack has no ApiUrl")?.parse()?,
            (None, None) => self.target.url()?,
        };
        let run = format!("smoke{:08x}", rand::random::<u32>());
        let mut trial = Trial { api, stack, logins: Vec::new(), users: Vec::new() };
        let outcome = trial.run(&run, self.tokens).await;
        let cleaned = step("clean up", trial.clean_up()).await;
        outcome.and(cleaned)
    }
}

struct Trial {
    api: Url,
    stack: Option<Deployed>,
    /// What has to be removed afterwards: Cognito's users, and Flockline's with their ids.
    logins: Vec<String>,
    users: Vec<(Client, String)>,
}

impl Trial {
    async fn run(&mut self, word: &str, mut tokens: Vec<String>) -> Result<()> {
        for role in ["reader", "author"] {
            step(&format!("sign up the {role}"), self.sign_up(&format!("{word}-{role}"), tokens.pop()))
                .await?;
        }
        let [(reader, reader_id), (author, author_id)] = &self.users[..] else {
            bail!("two accounts were expected")
        };
        step(
            "follow",
            post(reader, &["2", "users", reader_id, "following"], json!({ "target_user_id": author_id })),
        )
        .await?;

        let mut socket = step("open a socket", async {
            let ticket = post(reader, &["2", "stream", "tickets"], json!({})).await?;
            let (mut socket, _) =
                tokio_tungstenite::connect_async(ticket["data"]["url"].as_str().context("no ticket")?)
                    .await?;
            socket
                .send(Message::text(
                    json!({ "action": "subscribe", "id": "home", "channel": "home" }).to_string(),
                ))
                .await?;
            receive(&mut socket, |event| event["type"] == "subscribed").await?;
            Ok(socket)
        })
        .await?;
        let tweet = step(
            "post",
            post(author, &["2", "tweets"], json!({ "text": format!("A made-up smoke test: {word}") })),
        )
        .await?;
        let id = &tweet["data"]["id"];
        step("receive it on the socket", receive(&mut socket, |event| event["data"]["id"] == *id)).await?;
        step(
            "read it in home",
            listed(reader, &["2", "users", reader_id, "timelines", "reverse_chronological"], &[], id),
        )
        .await?;
        step(
            "find it by search",
            listed(reader, &["2", "tweets", "search", "recent"], &[("query", word)], id),
        )
        .await?;
        if self
            .stack
            .as_ref()
            .is_some_and(|it| it.variables.get("MEDIA_BUCKET").is_some_and(|name| !name.is_empty()))
        {
            step("upload a picture and read it", picture::send_and_fetch(author, reader)).await?;
        }
        Ok(())
    }

    async fn sign_up(&mut self, name: &str, token: Option<String>) -> Result<()> {
        let token = match (token, &self.stack) {
            (Some(token), _) => token,
            (None, Some(stack)) => cognito_token(stack, name, &mut self.logins).await?,
            (None, None) => {
                Client::local_token(self.api.clone(), &json!({ "subject": name }), "--tokens").await?
            }
        };
        let client = Client::with_token(self.api.clone(), Some(token))?;
        let created =
            client.send(Request::post(&["2", "users"], &json!({ "name": "Smoke test (made up)" }))?).await?;
        ensure!(
            created.status.as_u16() == 201,
            "the token's subject has an account already, which this test would erase"
        );
        self.users.push((client, created.id()?));
        Ok(())
    }

    /// Tries every removal, and only then reports the first error.
    async fn clean_up(&self) -> Result<()> {
        let mut outcome = Ok(());
        for (client, _) in &self.users {
            let erased = client.send(Request::delete(&["2", "users", "me"])).await;
            outcome = outcome.and(erased.map(drop).context("cannot erase an account"));
        }
        let Some(stack) = &self.stack else { return outcome };
        for login in &self.logins {
            let user = json!({ "UserPoolId": stack.output("UserPoolId"), "Username": login });
            outcome = outcome.and(stack.signer.cognito("AdminDeleteUser", user).await.map(drop));
        }
        outcome
    }
}

async fn cognito_token(stack: &Deployed, name: &str, logins: &mut Vec<String>) -> Result<String> {
    let pool = stack.output("UserPoolId").context("the stack has an issuer of its own, so pass --tokens")?;
    let (cognito, client) = (&stack.signer, stack.output("UserPoolClientId"));
    // The pool needs an address. Nothing is sent to it, and SES's simulator would deliver it to no one.
    let (email, password) =
        (format!("success+{name}@simulator.amazonses.com"), format!("Aa1!{:032x}", rand::random::<u128>()));
    // As the operator, since sign-up may be closed.
    let user = json!({ "UserPoolId": pool, "Username": email, "MessageAction": "SUPPRESS" });
    cognito.cognito("AdminCreateUser", user).await?;
    logins.push(email.clone());
    let lasting = json!({ "UserPoolId": pool, "Username": email, "Password": password, "Permanent": true });
    cognito.cognito("AdminSetUserPassword", lasting).await?;
    let login = json!({ "ClientId": client, "AuthFlow": "USER_PASSWORD_AUTH", "AuthParameters": { "USERNAME": email, "PASSWORD": password } });
    let session = cognito.cognito("InitiateAuth", login).await?;
    Ok(session["AuthenticationResult"]["AccessToken"]
        .as_str()
        .context("Cognito gave no access token")?
        .to_owned())
}

async fn step<T>(name: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let start = Instant::now();
    let outcome = tokio::time::timeout(PATIENCE, work)
        .await
        .unwrap_or_else(|_| bail!("it did not happen in {PATIENCE:?}"));
    let value = outcome.with_context(|| format!("failed to {name}"))?;
    println!("ok: {name} ({} ms)", start.elapsed().as_millis());
    Ok(value)
}

async fn post(client: &Client, path: &[&str], body: Value) -> Result<Value> {
    Ok(client.send(Request::post(path, &body)?).await?.json()?)
}

async fn listed(client: &Client, path: &[&str], query: &[(&str, &str)], id: &Value) -> Result<()> {
    while client.send(Request::get(path).with_query(query)).await?.json::<Value>()?["data"][0]["id"] != *id {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    Ok(())
}

async fn receive<E>(
    socket: &mut (impl StreamExt<Item = Result<Message, E>> + Unpin),
    wanted: impl Fn(&Value) -> bool,
) -> Result<()>
where
    anyhow::Error: From<E>,
{
    loop {
        if let Message::Text(frame) = socket.next().await.context("the socket closed")?? {
            let event: Value = serde_json::from_str(&frame)?;
            ensure!(event["type"] != "error", "the socket said: {}", event["detail"]);
            if wanted(&event) {
                return Ok(());
            }
        }
    }
}
