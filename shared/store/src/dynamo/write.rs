use aws_sdk_dynamodb::error::ProvideErrorMetadata;
use aws_sdk_dynamodb::types::{AttributeValue, Delete, Put, ReturnValue, TransactWriteItem, Update};
use itertools::Itertools;

use super::{Item, Key, Transaction, attribute_names};
use crate::call::Call;
use crate::concurrency::Patience;
use crate::memory::journal::Name;
use crate::{Error, Pending, Result, Store};

/// A change to one item, to be applied alone or in a transaction.
#[derive(Clone)]
pub(crate) struct Write {
    key: Key,
    action: Action,
    condition: Option<String>,
    values: Item,
    /// Set if environments may hold a copy of the item. The write is then not done until the journal has this.
    pub(super) changes: Option<Name>,
}

#[derive(Clone)]
enum Action {
    Put(Item),
    Update(String),
    Delete,
}

pub(crate) enum Outcome {
    /// Holds the item as an update left it, unless it was journalled.
    Applied(Item),
    /// The condition did not hold, perhaps because the SDK's own first attempt was applied.
    Refused,
}

impl Outcome {
    pub fn is_applied(&self) -> bool {
        matches!(self, Self::Applied(_))
    }

    pub fn item(self) -> Option<Item> {
        match self {
            Self::Applied(item) => Some(item),
            Self::Refused => None,
        }
    }
}

/// Puts, updates and deletes have the same setters, but no trait in common.
macro_rules! with_expressions {
    ($builder:expr, $write:expr, $store:expr) => {
        $builder
            .table_name(&$store.tables[&$write.key.table])
            .set_condition_expression($write.condition.clone())
            .set_expression_attribute_names(attribute_names($write.expressions()))
            .set_expression_attribute_values(Some($write.values.clone()).filter(|values| !values.is_empty()))
    };
}

macro_rules! send {
    ($request:expr, $operation:literal, $write:expr, $store:expr) => {
        match with_expressions!($request, $write, $store).call($store).await {
            Ok(answer) => Some(Outcome::Applied(answer.attributes.unwrap_or_default())),
            Err(error) => match error.code() {
                Some("ConditionalCheckFailedException") => Some(Outcome::Refused),
                Some("TransactionConflictException") => None,
                _ => return Err(Error::from_sdk($operation, error)),
            },
        }
    };
}

impl Write {
    pub fn put(key: Key, mut item: Item) -> Self {
        item.extend(key.attributes());
        Self::new(key, Action::Put(item))
    }

    /// A put that is refused if the item exists.
    pub fn insert(key: Key, item: Item) -> Self {
        Self::put(key, item).when("attribute_not_exists(pk)").unjournalled()
    }

    pub fn update(key: Key, expression: impl Into<String>) -> Self {
        Self::new(key, Action::Update(expression.into()))
    }

    pub fn delete(key: Key) -> Self {
        Self::new(key, Action::Delete)
    }

    fn new(key: Key, action: Action) -> Self {
        Self { changes: Name::at(&key), key, action, condition: None, values: Item::new() }
    }

    /// For a change that no reader of a copy looks at, or that is journalled in another way.
    pub fn unjournalled(self) -> Self {
        Self { changes: None, ..self }
    }

    pub fn when(self, condition: impl Into<String>) -> Self {
        Self { condition: Some(condition.into()), ..self }
    }

    /// Neither this condition nor the one before may have an `OR` outside parentheses.
    pub fn and_when(self, condition: &str) -> Self {
        let all = self.condition.as_deref().into_iter().chain([condition]).join(" AND ");
        self.when(all)
    }

    pub fn unconditional(self) -> Self {
        Self { condition: None, ..self }
    }

    pub fn bind(mut self, placeholder: impl Into<String>, value: AttributeValue) -> Self {
        self.values.insert(placeholder.into(), value);
        self
    }

    pub fn apply<'a>(&'a self, store: &'a Store) -> Pending<'a, Outcome> {
        Box::pin(async move {
            if self.changes.is_some() {
                let outcome = Transaction::new().unless((), self.clone()).commit(store).await?;
                return Ok(outcome.map_or(Outcome::Refused, |()| Outcome::Applied(Item::new())));
            }
            let mut patience = Patience::new("a write");
            loop {
                match self.attempt(store).await? {
                    Some(outcome) => return Ok(outcome),
                    None => patience.pause().await?,
                }
            }
        })
    }

    /// `None` if a transaction held the item.
    async fn attempt(&self, store: &Store) -> Result<Option<Outcome>> {
        let (dynamo, key) = (&store.dynamo, Some(self.key.attributes()));
        Ok(match &self.action {
            Action::Put(item) => {
                send!(dynamo.put_item().set_item(Some(item.clone())), "PutItem", self, store)
            }
            Action::Update(expression) => {
                let update = dynamo.update_item().set_key(key).update_expression(expression);
                send!(update.return_values(ReturnValue::AllNew), "UpdateItem", self, store)
            }
            Action::Delete => send!(dynamo.delete_item().set_key(key), "DeleteItem", self, store),
        })
    }

    pub(super) fn in_transaction(&self, store: &Store) -> Result<TransactWriteItem> {
        let (part, key) = (TransactWriteItem::builder(), Some(self.key.attributes()));
        let part = match &self.action {
            Action::Put(item) => {
                part.put(with_expressions!(Put::builder().set_item(Some(item.clone())), self, store).build()?)
            }
            Action::Update(expression) => {
                let update = Update::builder().set_key(key).update_expression(expression);
                part.update(with_expressions!(update, self, store).build()?)
            }
            Action::Delete => {
                part.delete(with_expressions!(Delete::builder().set_key(key), self, store).build()?)
            }
        };
        Ok(part.build())
    }

    fn expressions(&self) -> impl Iterator<Item = &str> {
        let update =
            if let Action::Update(expression) = &self.action { Some(expression.as_str()) } else { None };
        update.into_iter().chain(self.condition.as_deref())
    }
}
