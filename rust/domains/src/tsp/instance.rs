//! The travelling salesman problem as users meet it.

use std::sync::Arc;

use hhcore_engine::{Search, Setup, start};
use serde_json::{Value, json};

use super::cities::{
    MAX_CITIES, MAX_COORDINATE, MAX_DISTANCE, MAX_MATRIX_CITIES, OBJECTIVES, asymmetry,
};
use super::domain::{Salesman, Snapshot};
use super::tour::Summary;
use super::{Tsp, files, full, generate};
use crate::input::{Arrays, Error, Result, Settings};
use crate::shared::coverage;
use crate::shared::tsplib::{Point, Rule};
use crate::{Evaluation, Fit, Info, Instance, Listed};

fn points(arrays: &Arrays) -> Result<Vec<Point>> {
    let ([count, columns], values) = arrays.real("coordinates")?;
    if columns != 2 || !(1..=MAX_CITIES).contains(&count) {
        return Err(Error::new(format!(
            "coordinates must have 2 columns and 1 to {MAX_CITIES} rows, not shape \
             ({count}, {columns}); a matrix is passed as distances"
        )));
    }
    match values.iter().find(|value| value.abs() > MAX_COORDINATE) {
        Some(value) => {
            Err(Error::new(format!("the coordinate {value:e} is beyond ±{MAX_COORDINATE:e}")))
        }
        None => Ok(values.as_chunks().0.to_vec()),
    }
}

fn matrix(arrays: &Arrays) -> Result<Vec<f64>> {
    let ([count, columns], mut matrix) = arrays.real("distances")?;
    if columns != count || !(1..=MAX_MATRIX_CITIES).contains(&count) {
        return Err(Error::new(format!(
            "distances must be square with 1 to {MAX_MATRIX_CITIES} rows, not of shape \
             ({count}, {columns})"
        )));
    }
    matrix.iter_mut().step_by(count + 1).for_each(|diagonal| *diagonal = 0.0);
    if let Some(value) = matrix.iter().find(|value| !(0.0..=MAX_DISTANCE).contains(*value)) {
        return Err(Error::new(format!(
            "distances must be from 0 to {MAX_DISTANCE:e}, not {value:?}"
        )));
    }
    match asymmetry(&mut matrix) {
        Some((row, column)) => Err(Error::new(format!(
            "asymmetric distances are not supported: from city {row} to {column} is {}, but back \
             is {}",
            matrix[row * count + column],
            matrix[column * count + row],
        ))),
        None => Ok(matrix),
    }
}

impl Instance for Tsp {
    const INFO: Info = Info {
        name: "tsp",
        title: "Travelling salesman",
        objectives: &OBJECTIVES,
        generator: generate::DEFAULTS,
        heuristics: &full::HEURISTICS,
    };

    type Solution = Vec<usize>;
    type Snapshot = Snapshot;

    fn fit(text: &str) -> Fit {
        files::fit(text)
    }

    fn read(text: &str, objective: Option<&str>) -> Result<Vec<Listed<Self>>> {
        files::read(text, objective).map(Listed::alone)
    }

    fn generate(settings: &Settings, objective: Option<&str>) -> Result<Self> {
        generate::generate(settings, objective)
    }

    /// Beside `distances`, `coordinates` are only for drawing.
    fn from_arrays(arrays: &Arrays, objective: Option<&str>) -> Result<Self> {
        if !arrays.has("distances") {
            return Self::from_points(points(arrays)?, Rule::Exact, objective);
        }
        let matrix = matrix(arrays)?;
        let count = matrix.len().isqrt();
        match arrays.has("coordinates").then(|| points(arrays)).transpose()? {
            Some(points) if points.len() != count => Err(Error::new(format!(
                "there are distances of {count} cities, but coordinates of {}",
                points.len()
            ))),
            points => Self::from_matrix(matrix, points.unwrap_or_default(), objective),
        }
    }

    fn to_arrays(&self) -> Arrays {
        let (mut arrays, count) = (Arrays::default(), self.count);
        if !self.points.is_empty() {
            arrays = arrays.with_real("coordinates", &[count, 2], self.points.concat());
        }
        if self.rule.is_none() {
            arrays = arrays.with_real("distances", &[count; 2], self.metric.matrix().to_vec());
        }
        arrays
    }

    fn objective(&self) -> &'static str {
        self.objective
    }

    fn size(&self) -> usize {
        self.count
    }

    fn facts(&self) -> Value {
        json!({
            "cities": self.count,
            "edge_weight_type": self.rule.map_or("EXPLICIT", Rule::keyword),
        })
    }

    /// Adds the edges in HyFlex's order, so as to agree with it to the last bit.
    fn evaluate(&self, tour: &Vec<usize>) -> Result<Evaluation> {
        let violations = coverage::of_permutation("city", self.count, tour)?;
        if !violations.is_empty() {
            return Ok(Evaluation::incomplete(violations));
        }
        let next = tour.iter().cycle().skip(1);
        let edges = tour.iter().zip(next).map(|(&from, &to)| self.distance(from, to));
        Ok(match self.metric.whole {
            true => Evaluation::whole(edges.map(|length| length as u64).sum::<u64>()),
            false => Evaluation::real(edges.sum()),
        })
    }

    fn read_solution(&self, text: &str) -> Result<Vec<usize>> {
        files::read_tour(text, self.count)
    }

    fn write_solution(&self, tour: &Vec<usize>, evaluation: &Evaluation) -> String {
        files::write_tour(tour, evaluation)
    }

    fn search(self: Arc<Self>, setup: Setup) -> Box<dyn Search> {
        start(Salesman::new(self), setup)
    }

    fn export(&self, snapshot: &Snapshot) -> Vec<usize> {
        snapshot.order.iter().map(|&city| city as usize).collect()
    }

    fn import(&self, tour: &Vec<usize>) -> Result<Snapshot> {
        let order: Vec<_> = tour.iter().map(|&city| city as u32).collect();
        let summary = Summary { length: self.metric.tour_length(&order).0, settled: 0 };
        Ok(Snapshot { order, summary })
    }

    #[cfg(test)]
    fn sample(rng: &mut hhcore_engine::Rng) -> Self {
        generate::sample(rng)
    }
}
