//! Arithmetic over a tweet's [`Signals`] and the numbers in its `custom`. It gives a finite number, whatever those are.

use std::str::FromStr;
use std::sync::LazyLock;

use expr_solver::{BinOp, Expr, ExprKind, ParseError, Parser, UnOp};
use itertools::Itertools;
use serde_json::Value;

use super::Signals;

const LONGEST: usize = 1000;
const DEEPEST: usize = 20;
const LARGEST: f64 = 1e300;
const CUSTOM: &str = "custom.";

const DEFAULT: &str = "(1 + ln(1 + likes + 2 * retweets + 3 * replies + 3 * quotes)) * (1 + 2 * affinity) \
                       * (0.75 + 0.25 * following) / (1 + age_hours / pace_hours) ^ 2";

#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    root: Term,
    /// The signals and custom numbers that it reads.
    names: Vec<String>,
}

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    Signal(fn(&Signals) -> f64),
    /// By its whole name, such as `custom.km`.
    Custom(String),
    Unary(fn(f64) -> f64, Box<Term>),
    Binary(fn(f64, f64) -> f64, Box<[Term; 2]>),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {place}, {fault}")]
pub struct InvalidFormula {
    /// From 1.
    place: usize,
    fault: Fault,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("it passes the limit of {LONGEST} characters")]
    TooLong,
    #[error("parentheses are nested more than {DEEPEST} deep")]
    TooDeep,
    #[error("it ends before it is complete")]
    Unfinished,
    #[error("`{0}` is not expected")]
    Unexpected(String),
    #[error("`{0}` is unknown: the names are {names} and custom.KEY", names = Signals::NAMED.map(|it| it.0).join(", "))]
    UnknownName(String),
    #[error("`{0}` is unknown: the functions are ln, exp, min and max")]
    UnknownFunction(String),
    #[error("`{0}` takes {1}")]
    Arguments(String, &'static str),
    #[error("only + - * / ^ and the functions ln, exp, min and max can be used")]
    NotArithmetic,
}

/// A fault, and the byte at which it begins.
type Misstep = (usize, Fault);

impl Formula {
    /// That of the ranking named `default`.
    #[expect(clippy::expect_used, reason = "a test parses it")]
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Formula> = LazyLock::new(|| DEFAULT.parse().expect("it is valid"));
        &BUILT_IN
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn reads(&self, name: &str) -> bool {
        self.names.iter().any(|read| read == name)
    }

    /// `custom` is the tweet's, as JSON text.
    pub fn score(&self, signals: &Signals, custom: Option<&str>) -> f64 {
        self.root.value(signals, &self.parse_if_read(custom))
    }

    /// Every signal, and the custom numbers that it reads.
    pub fn inputs(&self, signals: &Signals, custom: Option<&str>) -> Vec<(String, f64)> {
        let custom = self.parse_if_read(custom);
        let signals = Signals::NAMED.into_iter().map(|(name, read)| (name.to_owned(), read(signals)));
        signals.chain(self.custom_names().map(|name| (name.clone(), number_in(&custom, name)))).collect()
    }

    fn custom_names(&self) -> impl Iterator<Item = &String> {
        self.names.iter().filter(|name| name.starts_with(CUSTOM))
    }

    fn parse_if_read(&self, custom: Option<&str>) -> Value {
        let custom = custom.filter(|_| self.custom_names().next().is_some());
        custom.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }
}

impl FromStr for Formula {
    type Err = InvalidFormula;

    fn from_str(text: &str) -> Result<Self, InvalidFormula> {
        let mut lowering = Lowering { text, names: Vec::new() };
        let root = check_size(text).and_then(|()| lowering.whole());
        let root =
            root.map_err(|(byte, fault)| InvalidFormula { place: text[..byte].chars().count() + 1, fault })?;
        Ok(Self { text: text.into(), root, names: lowering.names.into_iter().unique().collect() })
    }
}

fn check_size(text: &str) -> Result<(), Misstep> {
    let mut depth = 0;
    for (count, (byte, character)) in text.char_indices().enumerate() {
        depth = (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        if count == LONGEST || depth > DEEPEST {
            return Err((byte, if depth > DEEPEST { Fault::TooDeep } else { Fault::TooLong }));
        }
    }
    Ok(())
}

/// The parser knows neither line breaks nor dots in names. What replaces them is as long, so its places hold.
fn for_the_parser(text: &str) -> String {
    let mut is_in_name = false;
    let replace = |character: char| {
        is_in_name = character.is_alphabetic() || (is_in_name && matches!(character, '0'..='9' | '_' | '.'));
        match character {
            '.' if is_in_name => '_',
            '\n' | '\r' => ' ',
            other => other,
        }
    };
    text.chars().map(replace).collect()
}

/// Turns the parser's tree into terms, and refuses all that is not arithmetic.
struct Lowering<'a> {
    text: &'a str,
    names: Vec<String>,
}

impl Lowering<'_> {
    fn whole(&mut self) -> Result<Term, Misstep> {
        match Parser::new(&for_the_parser(self.text)).parse() {
            Ok(Some(tree)) => self.term(&tree),
            Err(ParseError::UnexpectedToken { span, .. } | ParseError::InvalidNumber { span, .. })
                if span.start < span.end =>
            {
                Err((span.start, Fault::Unexpected(self.text[span.start..span.end].into())))
            }
            _ => Err((self.text.len(), Fault::Unfinished)),
        }
    }

    fn term(&mut self, tree: &Expr) -> Result<Term, Misstep> {
        let (text, start) = (self.text, tree.span.start);
        let written = |name: &str| &text[start..start + name.len()];
        match &tree.kind {
            ExprKind::Literal(number) => Ok(Term::Number(*number)),
            ExprKind::Ident { name } => self.name(written(name)).map_err(|fault| (start, fault)),
            ExprKind::Call { name, args } => {
                let arguments = args.iter().map(|argument| self.term(argument)).try_collect()?;
                call(written(name), arguments).map_err(|fault| (start, fault))
            }
            ExprKind::Unary { op: UnOp::Neg, expr } => Ok(Term::Unary(|x| -x, self.term(expr)?.into())),
            ExprKind::Binary { op, left, right } if let Some(apply) = arithmetic(*op) => {
                Ok(Term::Binary(apply, [self.term(left)?, self.term(right)?].into()))
            }
            _ => Err((start, Fault::NotArithmetic)),
        }
    }

    fn name(&mut self, name: &str) -> Result<Term, Fault> {
        self.names.push(name.into());
        match Signals::NAMED.into_iter().find(|(known, _)| *known == name) {
            Some((_, read)) => Ok(Term::Signal(read)),
            None if name.starts_with(CUSTOM) && !name.split('.').contains(&"") => {
                Ok(Term::Custom(name.into()))
            }
            None => Err(Fault::UnknownName(name.into())),
        }
    }
}

fn arithmetic(operator: BinOp) -> Option<fn(f64, f64) -> f64> {
    Some(match operator {
        BinOp::Add => |a, b| a + b,
        BinOp::Sub => |a, b| a - b,
        BinOp::Mul => |a, b| a * b,
        BinOp::Div => |a, b| if b == 0.0 { 0.0 } else { a / b },
        BinOp::Pow => |a, b| if a == 0.0 && b < 0.0 { 0.0 } else { a.powf(b) },
        _ => return None,
    })
}

fn call(function: &str, arguments: Vec<Term>) -> Result<Term, Fault> {
    let wants = |count| Fault::Arguments(function.into(), count);
    let of_one = |apply, arguments: Vec<Term>| {
        let only = arguments.into_iter().exactly_one().map_err(|_| wants("one argument"))?;
        Ok(Term::Unary(apply, only.into()))
    };
    let of_several = |apply, arguments: Vec<Term>| {
        let has_several = arguments.len() > 1;
        let all = arguments.into_iter().reduce(|a, b| Term::Binary(apply, [a, b].into()));
        all.filter(|_| has_several).ok_or_else(|| wants("two arguments or more"))
    };
    match function {
        "ln" => of_one(|x| if x > 0.0 { x.ln() } else { 0.0 }, arguments),
        "exp" => of_one(f64::exp, arguments),
        "min" => of_several(f64::min, arguments),
        "max" => of_several(f64::max, arguments),
        _ => Err(Fault::UnknownFunction(function.into())),
    }
}

impl Term {
    fn value(&self, signals: &Signals, custom: &Value) -> f64 {
        finite(match self {
            Self::Number(number) => *number,
            Self::Signal(read) => read(signals),
            Self::Custom(name) => number_in(custom, name),
            Self::Unary(apply, term) => apply(term.value(signals, custom)),
            Self::Binary(apply, terms) => {
                apply(terms[0].value(signals, custom), terms[1].value(signals, custom))
            }
        })
    }
}

fn number_in(custom: &Value, name: &str) -> f64 {
    finite(name.split('.').skip(1).fold(custom, |inner, key| &inner[key]).as_f64().unwrap_or(0.0))
}

/// A negative zero would sort below the other one.
fn finite(number: f64) -> f64 {
    if number.is_nan() || number == 0.0 { 0.0 } else { number.clamp(-LARGEST, LARGEST) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::TweetCounts;

    fn score(formula: &str, custom: &str) -> f64 {
        let signals =
            Signals { counts: TweetCounts { likes: 3, ..TweetCounts::default() }, ..Signals::default() };
        formula.parse::<Formula>().unwrap().score(&signals, Some(custom))
    }

    #[test]
    fn arithmetic_binds_as_it_does_on_paper() {
        for (formula, expected) in [
            ("1 + 2 * likes", 7.0),
            ("10 - likes - 2", 5.0),
            ("12 / likes / 2", 2.0),
            ("-likes ^ 2", -9.0),
            ("2 ^ -1 * 4", 2.0),
            ("2 ^ likes ^ 2", 512.0),
            ("1 - 2 * likes ^ 2 + 4", -13.0),
            ("-likes + 5", 2.0),
            ("max(1, min(likes, 9),\r\n 2)", 3.0),
            ("custom.km * .5 + custom.lap.km2", 12.0),
        ] {
            assert_eq!(score(formula, r#"{"km": 10, "lap": {"km2": 7}}"#), expected, "{formula}");
        }
    }

    #[test]
    fn what_has_no_answer_is_zero_and_spoils_no_other_part() {
        for part in
            ["1 / 0", "0 / 0", "0 ^ -1", "ln(0)", "ln(-1)", "(-1) ^ 0.5", "custom.absent", "custom.word"]
        {
            assert_eq!(score(&format!("likes + {part}"), r#"{"word": "5"}"#), 3.0, "{part}");
        }
        assert_eq!(score("exp(custom.km) * 2", r#"{"km": 1e308}"#), LARGEST);
        assert!(score("-retweets", "{}").is_sign_positive());
    }

    #[test]
    fn a_fault_is_named_with_its_place() {
        for (formula, said) in [
            ("likes + lieks", "at character 9, `lieks` is unknown"),
            ("custom.größe + custom", "at character 16, `custom` is unknown"),
            ("custom.", "at character 1, `custom.` is unknown"),
            ("likes * * 2", "at character 9, `*` is not expected"),
            ("likes % 2", "at character 7, `%` is not expected"),
            ("(likes + 1", "at character 11, it ends"),
            ("", "at character 1, it ends"),
            ("2 * sqrt(likes)", "at character 5, `sqrt` is unknown"),
            ("ln(1, 2)", "`ln` takes one"),
            ("max(1)", "`max` takes two"),
            ("likes > 2", "only + - * /"),
            (&"(".repeat(21), "at character 21, parentheses"),
            (&"1+".repeat(501), "at character 1001, it passes"),
        ] {
            let error = formula.parse::<Formula>().unwrap_err().to_string();
            assert!(error.contains(said), "{formula}: {error}");
        }
    }

    #[test]
    fn the_built_in_formula_and_the_longest_chains_are_valid() {
        assert!(Formula::built_in().reads("affinity"));
        assert_eq!(score(&format!("{}1", "-".repeat(999)), "{}"), -1.0);
        assert_eq!(score(&format!("{}1", "1^".repeat(499)), "{}"), 1.0);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_is_refused_or_gives_a_finite_score(
            text in r"(likes|custom\.x|ln\(|max\(|if|let|[-+*/^(),.!=<é😀 ]|[0-9]{1,3}){0,12}",
            x in proptest::num::f64::NORMAL,
        ) {
            if let Ok(formula) = text.parse::<Formula>() {
                let custom = serde_json::json!({"x": x}).to_string();
                prop_assert!(formula.score(&Signals::default(), Some(&custom)).is_finite());
            }
        }
    }
}
