//! `turanga map --steps shortest`.

use std::io::Write;

use turanga::draw::MapPicture;
use turanga::{Counter, Job, Routes, to_decimal};

use super::plane::{Format, grid, note_origin, with_layout, write_csv};
use super::space;
use crate::commands::grid::{JsonArray, JsonObject};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::Output;
use crate::picture::PictureArguments;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Show {
    /// The fewest moves to each square
    Distances,
    /// The number of shortest routes to each square
    Routes,
}

pub fn write(
    counter: &Counter,
    job: &Job,
    show: Option<Show>,
    style: &PictureArguments,
    format: Format,
    mut out: Output,
) -> Outcome {
    let problem = &job.problem;
    let is_in_space = problem.board().dimensions() > 2;
    if style.log && show != Some(Show::Routes) {
        refuse!("distances are drawn on a linear scale; add --show routes, or drop --log");
    }
    if show.is_some() && (format == Format::Json || is_in_space) {
        refuse!("this format has both the distances and the routes; drop --show");
    }
    let routes = &counter.routes(problem)?;
    console::hide_progress();
    note_origin(routes.ranges(), format);
    let values = |show| {
        grid(routes.ranges(), move |square| match (routes.count(square)?, show) {
            (count, Show::Routes) => Some(to_decimal(count)),
            (_, Show::Distances) => Some(routes.distance(square).map_or("-".into(), |moves| moves.to_string())),
        })
    };
    match (format, show) {
        _ if is_in_space => write_list(&mut out, routes, format)?,
        (Format::Text, None) => {
            let modulo = problem.modulus().map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
            writeln!(out, "Distances")?;
            values(Show::Distances).write_text(&mut out, "  ", |_| None)?;
            writeln!(out, "\nShortest routes{modulo}")?;
            values(Show::Routes).write_text(&mut out, "  ", |_| None)?;
        }
        (Format::Text, Some(show)) => values(show).write_text(&mut out, "", |_| None)?,
        (Format::Csv, _) => write_csv(&mut out, values(show.unwrap_or(Show::Distances)))?,
        (Format::Json, _) => with_layout(JsonObject::new(&mut out), routes.ranges(), |at| routes.count(at).is_none())?
            .member("distances", grid(routes.ranges(), |at| routes.distance(at)))?
            .member("counts", grid(routes.ranges(), |at| Some(routes.count(at).map_or("0".into(), to_decimal))))?
            .end()?,
        (Format::Svg | Format::Png, _) => {
            let picture = match show {
                Some(Show::Routes) => MapPicture::of_routes(routes).title(job.map_title()),
                _ => MapPicture::of_distances(routes).title(format!("{}: distances", job.title())),
            };
            return style.write(out, picture, format == Format::Png);
        }
    }
    out.finish()
}

/// In three or four dimensions, the squares that have a route.
fn write_list(out: &mut Output, routes: &Routes, format: Format) -> Outcome {
    if format == Format::Json {
        return JsonObject::new(out)
            .member("squares", JsonArray(|| routes.iter().map(|(square, ..)| square.as_slice().to_vec())))?
            .member("distances", JsonArray(|| routes.iter().map(|(_, distance, _)| distance)))?
            .member("counts", JsonArray(|| routes.iter().map(|(.., count)| to_decimal(count))))?
            .end();
    }
    writeln!(out, "{},distance,count", space::axes(routes.ranges().len()))?;
    Ok(routes
        .iter()
        .try_for_each(|(square, distance, count)| writeln!(out, "{square},{distance},{}", to_decimal(count)))?)
}
