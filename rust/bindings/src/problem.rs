//! Instances of the built-in domains. Solutions and facts pass as JSON text.

use std::collections::BTreeMap;
use std::sync::Arc;

use hhcore_domains::input::{self, text_of};
use hhcore_domains::{DOMAINS, find};
use hhcore_engine::{Heuristic, HeuristicSet};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Numbers, from_numpy, to_numpy};
use crate::input_error;

/// Name, kind, and whether it uses intensity and depth.
type HeuristicRow = (&'static str, &'static str, bool, bool);

fn heuristic_rows(heuristics: &[Heuristic]) -> Vec<HeuristicRow> {
    heuristics.iter().map(|h| (h.name, h.kind.name(), h.uses_intensity, h.uses_depth)).collect()
}

type Text = &'static str;
/// Name, title, objectives with their meanings, generator defaults, heuristics, classic ones.
type DomainRow = (Text, Text, Vec<(Text, Text)>, Text, Vec<HeuristicRow>, usize);

#[pyfunction]
pub fn domains() -> Vec<DomainRow> {
    let row = |info: hhcore_domains::Info| {
        let objectives = info.objectives.iter().map(|o| (o.name, o.meaning)).collect();
        let classic = HeuristicSet::Classic.of(info.heuristics).len();
        (
            info.name,
            info.title,
            objectives,
            info.generator,
            heuristic_rows(info.heuristics),
            classic,
        )
    };
    DOMAINS.iter().map(|entry| row(entry.info)).collect()
}

/// Runs `job` with the interpreter free.
fn detached<T: Send>(py: Python<'_>, job: impl Send + FnOnce() -> input::Result<T>) -> PyResult<T> {
    py.detach(job).map_err(input_error)
}

#[pyclass(frozen, module = "hhcore._native")]
pub struct Problem(pub Arc<dyn hhcore_domains::Problem>);

#[pymethods]
impl Problem {
    /// Every instance of a file, with its name if it has one.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        content: &[u8],
        domain: Option<&str>,
        objective: Option<&str>,
    ) -> PyResult<Vec<(Option<String>, Self)>> {
        let all = detached(py, || hhcore_domains::read(&text_of(content)?, domain, objective))?;
        Ok(all.into_iter().map(|loaded| (loaded.name, Self(loaded.instance))).collect())
    }

    #[staticmethod]
    fn generate(
        py: Python<'_>,
        domain: &str,
        settings: &str,
        objective: Option<&str>,
    ) -> PyResult<Self> {
        detached(py, || find(domain)?.generate(settings, objective)).map(Self)
    }

    #[staticmethod]
    fn from_arrays(
        py: Python<'_>,
        domain: &str,
        arrays: BTreeMap<String, Numbers<'_>>,
        objective: Option<&str>,
    ) -> PyResult<Self> {
        let arrays = from_numpy(arrays);
        detached(py, || find(domain)?.from_arrays(&arrays, objective)).map(Self)
    }

    #[getter]
    fn domain(&self) -> &'static str {
        self.0.info().name
    }

    #[getter]
    fn objective(&self) -> &'static str {
        self.0.objective()
    }

    #[getter]
    fn maximises(&self) -> bool {
        self.0.maximises()
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    fn facts(&self) -> String {
        self.0.facts()
    }

    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_numpy(py, self.0.to_arrays())
    }

    fn evaluate(&self, py: Python<'_>, solution: &str) -> PyResult<String> {
        let evaluation = detached(py, || self.0.evaluate(solution))?;
        Ok(serde_json::to_string(&evaluation).expect("an evaluation is plain data"))
    }

    fn read_solution(&self, py: Python<'_>, content: &[u8]) -> PyResult<String> {
        detached(py, || self.0.read_solution(&text_of(content)?))
    }

    fn write_solution(&self, py: Python<'_>, solution: &str) -> PyResult<String> {
        detached(py, || self.0.write_solution(solution))
    }
}
