//! From keywords to a request.

use turanga::{End, Job, Listing, Piece, ProblemBuilder, Request, Result, Start};

use crate::error::invalid;
use crate::job::Context;

/// With notes on how the keywords are read.
pub fn request(context: &Context) -> Result<Request> {
    let keywords = &context.keywords;
    if keywords.is_on("end") && keywords.is_on("each_end") {
        return Err(invalid("each_end", "it takes the place of the end; drop end= or each_end="));
    }
    let piece = piece(context)?;
    let boards = keywords.boards(&piece)?;
    let each_end = keywords.parse::<End>("each_end")?;
    let listing = if each_end.is_some() { Listing::EachEnd } else { Listing::Table };
    let mut walks = ProblemBuilder::default()
        .piece(piece)
        .wrap(keywords.parse("wrap")?.unwrap_or_default())
        .start(keywords.parse::<Start>("start")?.unwrap_or_default())
        .end(each_end.or(keywords.parse("end")?).unwrap_or_default())
        .cumulative(keywords.is_on("cumulative"))
        .probability(keywords.is_on("probability"))
        .legal(keywords.is_on("legal"));
    if let Some(condition) = keywords.parse("where")? {
        walks = walks.condition(condition);
    }
    if let Some(modulus) = keywords.modulus()? {
        walks = walks.modulus(modulus);
    }
    let mut request = Request::new(boards, walks);
    request.listing = listing;
    for note in request.notes() {
        context.note(&note);
    }
    Ok(request)
}

/// The request of a call that takes `steps`.
pub fn with_steps(context: &Context) -> Result<Request> {
    let steps = context.keywords.required("steps")?;
    let mut request = request(context)?;
    request.steps = steps;
    Ok(request)
}

/// The job of a call that takes one board and no steps.
pub fn only_job(context: &Context) -> Result<Job> {
    request(context)?.only()
}

fn piece(context: &Context) -> Result<Piece> {
    let keywords = &context.keywords;
    if keywords.is_on("piece") && keywords.is_on("moves") {
        return Err(invalid("moves", "a step set takes the place of a piece; drop piece= or moves="));
    }
    let piece = keywords.read("moves", Piece::parse_moves)?.or(keywords.parse("piece")?).unwrap_or_default();
    if let Some(note) = keywords.text("moves").or(keywords.text("piece")).and_then(|text| piece.note_on(text)) {
        context.note(&note);
    }
    Ok(piece)
}
