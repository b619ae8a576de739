//! Numbers for people to read.

/// Three significant digits, with an exponent for the very small and the very large.
pub fn short_number(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "NA".into(),
        0.0 => "0".into(),
        f64::INFINITY => if value > 0.0 { "Inf" } else { "-Inf" }.into(),
        0.001..1e6 => format!("{value:.*}", (2.0 - value.abs().log10().floor()).max(0.0) as usize),
        _ => format!("{value:.1e}"),
    }
}

/// A p-value from its base-10 logarithm, which holds where the value itself has become 0.
pub fn short_p_value(log10_p: f64) -> String {
    if log10_p < -300.0 {
        format!("{:.1}e{}", 10f64.powf(log10_p - log10_p.floor()).min(9.9), log10_p.floor())
    } else {
        short_number(10f64.powf(log10_p))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!([24.461, 0.04999, -1234.5, 5.796e-9].map(short_number), ["24.5", "0.0500", "-1234", "5.8e-9"]);
        assert_eq!(short_p_value(-362.128), "7.4e-363");
    }
}
