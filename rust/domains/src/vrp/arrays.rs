//! An instance as named arrays, each with a row for the depot first.

use super::data::{Data, MAX_LOAD};
use crate::input::{Arrays, Error, Result};

pub fn read(arrays: &Arrays) -> Result<Data> {
    let ([sites], demands) = arrays.whole("demands", 0..=MAX_LOAD)?;
    let misshapen = |name: &str, needed: &[usize], found: &[usize]| {
        Error::new(format!(
            "{name} must have shape {needed:?}, not {found:?}: demands has {sites} entries, \
             the first being the depot's"
        ))
    };
    let table = |name, columns| match arrays.has(name).then(|| arrays.real(name)).transpose()? {
        Some((shape, _)) if shape != [sites, columns] => {
            Err(misshapen(name, &[sites, columns], &shape))
        }
        table => Ok(table.map(|(_, values)| values)),
    };
    let pairs = |values: Vec<f64>| values.as_chunks().0.to_vec();

    let mut data = Data {
        coordinates: table("coordinates", 2)?.map(pairs).unwrap_or_default(),
        matrix: table("distances", sites)?,
        windows: table("time_windows", 2)?.map(pairs),
        capacity: arrays.one_whole("capacity", 1..=MAX_LOAD)?,
        service_times: vec![0.0; sites],
        demands,
        ..Data::default()
    };
    if !arrays.has("coordinates") && data.matrix.is_none() {
        return Err(Error::new("either coordinates or distances must be given"));
    }
    if arrays.has("service_times") {
        data.service_times = match arrays.real("service_times")? {
            ([count], times) if count == sites => times,
            (shape, _) => return Err(misshapen("service_times", &[sites], &shape)),
        };
    }
    data.vehicles = arrays.optional_whole("vehicles", 1..=u32::MAX as usize)?;
    if arrays.has("max_length") {
        data.max_length = Some(arrays.one_real("max_length")?);
    }
    Ok(data)
}

pub fn write(data: &Data) -> Arrays {
    let sites = data.sites();
    let mut arrays = Arrays::default()
        .with_whole("demands", &[sites], data.demands.iter().copied())
        .with_whole("capacity", &[], [data.capacity])
        .with_real("service_times", &[sites], data.service_times.iter().copied());
    if !data.coordinates.is_empty() {
        arrays = arrays.with_real("coordinates", &[sites, 2], data.coordinates.concat());
    }
    if let Some(matrix) = &data.matrix {
        arrays = arrays.with_real("distances", &[sites, sites], matrix.iter().copied());
    }
    if let Some(windows) = &data.windows {
        arrays = arrays.with_real("time_windows", &[sites, 2], windows.concat());
    }
    if let Some(vehicles) = data.vehicles {
        arrays = arrays.with_whole("vehicles", &[], [vehicles as u64]);
    }
    if let Some(limit) = data.max_length {
        arrays = arrays.with_real("max_length", &[], [limit]);
    }
    arrays
}
