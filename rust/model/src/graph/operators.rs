//! The elementwise operators, as NumPy computes them. A truth value is 0 or 1.

use hhcore_kit::extremes::{greater, lesser};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negative,
    Absolute,
    Sign,
    Not,
    Floor,
    Ceil,
    Rint,
    Trunc,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
}

impl Unary {
    /// Each with the name of its NumPy function.
    pub const ALL: [(&str, Self); 13] = [
        ("negative", Self::Negative),
        ("absolute", Self::Absolute),
        ("sign", Self::Sign),
        ("logical_not", Self::Not),
        ("floor", Self::Floor),
        ("ceil", Self::Ceil),
        ("rint", Self::Rint),
        ("trunc", Self::Trunc),
        ("sqrt", Self::Sqrt),
        ("exp", Self::Exp),
        ("log", Self::Log),
        ("sin", Self::Sin),
        ("cos", Self::Cos),
    ];

    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negative => -x,
            Self::Absolute => x.abs(),
            Self::Sign => f64::from(x > 0.0) - f64::from(x < 0.0),
            Self::Not => f64::from(x == 0.0),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Rint => x.round_ties_even(),
            Self::Trunc => x.trunc(),
            // A sum that is 0 in NumPy may be a rounding error below it here.
            Self::Sqrt => greater(x, 0.0).sqrt(),
            Self::Exp => libm::exp(x),
            Self::Log => libm::log(greater(x, f64::MIN_POSITIVE)),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Minimum,
    Maximum,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl Binary {
    /// Each with the name of its NumPy function.
    pub const ALL: [(&str, Self); 15] = [
        ("add", Self::Add),
        ("subtract", Self::Subtract),
        ("multiply", Self::Multiply),
        ("divide", Self::Divide),
        ("floor_divide", Self::FloorDivide),
        ("remainder", Self::Remainder),
        ("power", Self::Power),
        ("minimum", Self::Minimum),
        ("maximum", Self::Maximum),
        ("less", Self::Less),
        ("less_equal", Self::LessEqual),
        ("equal", Self::Equal),
        ("not_equal", Self::NotEqual),
        ("logical_and", Self::And),
        ("logical_or", Self::Or),
    ];

    #[inline(always)]
    pub fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::FloorDivide => ((x - remainder(x, y)) / y).round(),
            Self::Remainder => remainder(x, y),
            Self::Power => power(x, y),
            Self::Minimum => lesser(x, y),
            Self::Maximum => greater(x, y),
            Self::Less => f64::from(x < y),
            Self::LessEqual => f64::from(x <= y),
            Self::Equal => f64::from(x == y),
            Self::NotEqual => f64::from(x != y),
            Self::And => f64::from(x != 0.0 && y != 0.0),
            Self::Or => f64::from(x != 0.0 || y != 0.0),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::LessEqual | Self::Equal | Self::NotEqual)
    }
}

/// It has the sign of the divisor.
fn remainder(x: f64, y: f64) -> f64 {
    let rest = x % y;
    if rest != 0.0 && (rest < 0.0) != (y < 0.0) { rest + y } else { rest }
}

/// Whole powers are multiplied out, which is exact for whole numbers.
fn power(mut base: f64, exponent: f64) -> f64 {
    let mut rest = exponent as u32;
    if f64::from(rest) != exponent {
        return libm::pow(base, exponent);
    }
    let mut product = 1.0;
    while rest > 0 {
        if rest & 1 == 1 {
            product *= base;
        }
        base *= base;
        rest >>= 1;
    }
    product
}
