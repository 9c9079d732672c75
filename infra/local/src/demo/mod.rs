//! A small made-up community, so that a new stack has something to show.

mod script;
mod stage;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use flockline_store::Store;
use reqwest::Url;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use self::script::{Scene, Script};
use self::stage::Stage;
use crate::tasks::Tasks;

const BETWEEN_SCENES: Duration = Duration::from_secs(10);

pub struct Demo {
    script: Script,
    url: Url,
    store: Store,
    /// Whether anyone has a socket open.
    has_audience: Box<dyn Fn() -> bool + Send + Sync>,
    tasks: Tasks,
    started: OnceCell<()>,
}

impl Demo {
    pub fn new(
        url: Url,
        store: Store,
        has_audience: impl Fn() -> bool + Send + Sync + 'static,
        tasks: Tasks,
    ) -> Result<Arc<Self>> {
        let has_audience = Box::new(has_audience);
        Ok(Arc::new(Self {
            script: Script::load()?,
            url,
            store,
            has_audience,
            tasks,
            started: OnceCell::new(),
        }))
    }

    pub fn describe(&self) -> Value {
        let Script { members, searches, .. } = &self.script;
        json!({"started": self.started.initialized(), "accounts": members, "searches": searches})
    }

    /// Returns once the history is in. On data that an earlier run left, it goes on where that one stopped.
    pub async fn start(self: &Arc<Self>) -> Result<()> {
        let begin = || async {
            let stage = self.set_the_stage().await?;
            self.tasks.spawn_loop(Arc::clone(self).perform(stage));
            Ok(())
        };
        self.started.get_or_try_init(begin).await.copied()
    }

    async fn set_the_stage(&self) -> Result<Stage> {
        let Script { members, lists, communities, history, .. } = &self.script;
        let mut stage = Stage::gather(self.url.clone(), self.store.clone(), members).await?;
        let mut unplayed = Vec::new();
        for scene in history {
            if !stage.recalls(scene).await? {
                unplayed.push(scene);
            }
        }
        // Only once, or a restart would undo the unfollows of whoever has played a member since.
        if unplayed.len() == history.len() {
            for member in members {
                stage.introduce(member).await?;
            }
            for member in members {
                stage.protect(member).await?;
            }
            for list in lists {
                stage.compile(list).await?;
            }
            for community in communities {
                stage.found(community).await?;
            }
        }
        for scene in unplayed {
            skip_if_refused(scene, stage.play(scene).await);
        }
        Ok(stage)
    }

    async fn perform(self: Arc<Self>, mut stage: Stage) {
        for scene in &self.script.live {
            let outcome = async {
                if !stage.recalls(scene).await? {
                    self.wait_for_an_audience().await;
                    stage.play(scene).await?;
                }
                Ok(())
            };
            skip_if_refused(scene, outcome.await);
        }
    }

    async fn wait_for_an_audience(&self) {
        tokio::time::sleep(BETWEEN_SCENES).await;
        while !(self.has_audience)() {
            tokio::time::sleep(BETWEEN_SCENES / 10).await;
        }
    }
}

/// Anyone may sign in as a member, and delete or block what the script counts on.
fn skip_if_refused(scene: &Scene, outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("the demo skips `{}`: {error:#}", scene.key);
    }
}
