//! Assignments as SAT and MaxSAT solvers print them: `s`, `o` and `v` lines.

use crate::Evaluation;
use crate::input::{Error, Line, Result, Token, lines};

pub fn read(text: &str, variables: usize) -> Result<Vec<u8>> {
    let is_known = |line: &Line| {
        line.starts_with("c") || ["s", "o", "v"].iter().any(|kind| line.first().is(kind))
    };
    if let Some(line) = lines(text).find(|line| !is_known(line)) {
        return Err(
            line.error(format!("a line must begin with c, s, o or v, not {}", line.first()))
        );
    }
    let tokens =
        lines(text).filter(|line| line.first().is("v")).flat_map(|line| line.tokens().skip(1));
    let is_bits = |token: &Token| token.text.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    match tokens.clone().take(2).collect::<Vec<_>>()[..] {
        [] => Err(Error::new("there is no 'v' line with the values of the variables")),
        [bits] if is_bits(&bits) && bits.text.len() != variables => {
            Err(bits
                .error(format!("there are {} values for {variables} variables", bits.text.len())))
        }
        [bits] if is_bits(&bits) => Ok(bits.text.bytes().map(|byte| byte - b'0').collect()),
        _ => from_literals(tokens, variables),
    }
}

fn from_literals<'a>(tokens: impl Iterator<Item = Token<'a>>, variables: usize) -> Result<Vec<u8>> {
    let mut values = vec![None; variables];
    let (most, mut last_line) = (variables as i64, 1);
    for token in tokens {
        last_line = token.line;
        let literal = token.whole("a literal", -most..=most)?;
        if let Some(variable) = (literal.unsigned_abs() as usize).checked_sub(1)
            && values[variable].replace(u8::from(literal > 0)).is_some()
        {
            return Err(token.error(format!("variable {} is given twice", variable + 1)));
        }
    }
    let known = |(value, number): (Option<u8>, usize)| {
        value.ok_or_else(|| Error::at(last_line, format!("variable {number} has no value")))
    };
    values.into_iter().zip(1..).map(known).collect()
}

/// Signed literals, the form that both SAT and MaxSAT checkers have read for longest.
pub fn write(values: &[u8], evaluation: &Evaluation) -> String {
    let cost = evaluation.objective.as_ref().and_then(|cost| cost.as_u64());
    let status = match cost {
        Some(0) if evaluation.violations.is_empty() => "o 0\ns OPTIMUM FOUND".to_owned(),
        Some(cost) if evaluation.violations.is_empty() => format!("o {cost}\ns SATISFIABLE"),
        _ => "s UNKNOWN".to_owned(),
    };
    let literal = |(&value, number): (&u8, i64)| if value == 1 { number } else { -number };
    let literals: Vec<_> = values.iter().zip(1..).map(|pair| literal(pair).to_string()).collect();
    format!("{status}\nv {} 0\n", literals.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_and_bit_strings_agree() {
        for text in ["o 9\no 2\ns OPTIMUM FOUND\nv 101", "v 1 -2\nv 3 0", "c x\nv 3 1 -2"] {
            assert_eq!(read(text, 3), Ok(vec![1, 0, 1]));
        }
    }

    #[test]
    fn every_variable_needs_one_value() {
        for (text, message) in [
            ("v 1 -2 0", "line 1: variable 3 has no value"),
            ("v 1 -1 2 3", "line 1: variable 1 is given twice"),
            ("s UNKNOWN\nv 10", "line 2: there are 2 values for 3 variables"),
        ] {
            assert_eq!(read(text, 3).unwrap_err().to_string(), message);
        }
    }
}
