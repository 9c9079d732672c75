//! Follows as JSON. An object's keys are its header.

use super::Follow;
use super::header::Header;
use crate::import::input::{Entry, Fault, Fields};
use crate::import::naming::Naming;
use crate::import::source::Line;
use crate::import::subject::Subject;
use crate::import::survey::Survey;

pub fn follow(Entry { line, fields }: Entry, naming: &Naming, survey: &mut Survey) -> Line<Follow> {
    let content = fields.and_then(|fields| read(line, fields, naming, survey));
    if let Err(Fault::File { kind, cause }) = &content {
        survey.doubt(line, kind, || cause.clone());
    }
    Line { number: line, content: content.map_err(Fault::into_cause) }
}

fn read(line: u64, fields: Fields, naming: &Naming, survey: &mut Survey) -> Result<Follow, Fault> {
    let (titles, cells): (Vec<_>, Vec<_>) =
        fields.into_iter().map(|(key, cell)| (key, cell.text().unwrap_or_default())).unzip();
    let header = Header::recognise(&titles, naming).ok_or_else(|| {
        let advice = "Name them, as in --column follower=KEY --column followee=KEY";
        Fault::file("titles", format!("the keys {} do not say who follows whom. {advice}", titles.join(", ")))
    })?;
    header.note(survey);
    let [follower, followee] = header.pick(&cells).map_err(Fault::Record)?.map(|name| {
        survey.subject(line, name, name);
        Subject::new(name.to_owned()).map_err(Fault::Record)
    });
    let follow = Follow::new(follower?, followee?).map_err(Fault::Record)?;
    Ok(header.complete(follow, line, &cells, naming, survey))
}
