//! Prime factors of 64-bit numbers. The crates that do this would double the time it takes to install the program.

use std::collections::BTreeMap;

/// Miller–Rabin is exact for 64 bits with these bases.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Each prime that divides a positive number, with its power.
pub fn factorise(number: u64) -> BTreeMap<u64, u32> {
    let mut powers = BTreeMap::new();
    let mut pending = vec![number];
    while let Some(number) = pending.pop() {
        match proper_factor(number) {
            Some(factor) => pending.extend([factor, number / factor]),
            None if number > 1 => *powers.entry(number).or_default() += 1,
            None => {}
        }
    }
    powers
}

fn proper_factor(number: u64) -> Option<u64> {
    match SMALL_PRIMES.into_iter().find(|&prime| number.is_multiple_of(prime)) {
        Some(prime) => Some(prime).filter(|&prime| prime < number),
        None if number == 1 || is_prime(number) => None,
        None => (1..).map(|shift| pollard_rho(number, shift)).find(|&factor| factor < number),
    }
}

fn multiply_add(a: u64, b: u64, c: u64, modulus: u64) -> u64 {
    ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(modulus)) as u64
}

/// For a number that no small prime divides.
fn is_prime(number: u64) -> bool {
    let (twos, times) = ((number - 1).trailing_zeros(), |a, b| multiply_add(a, b, 0, number));
    SMALL_PRIMES.into_iter().all(|base| {
        let power =
            (twos..64).rev().fold(1, |x, bit| times(times(x, x), if (number - 1) >> bit & 1 == 1 { base } else { 1 }));
        power == 1
            || std::iter::successors(Some(power), |&x| Some(times(x, x))).take(twos as usize).any(|x| x == number - 1)
    })
}

/// A factor above 1, which is the number itself if this `shift` is unlucky.
fn pollard_rho(number: u64, shift: u64) -> u64 {
    let step = |x| multiply_add(x, x, shift, number);
    let mut slow = 2;
    let mut fast = 2;
    loop {
        (slow, fast) = (step(slow), step(step(fast)));
        let mut divisor = number;
        let mut rest = slow.abs_diff(fast);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        if divisor > 1 {
            return divisor;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_prime_and_multiply_to_the_number() {
        let hard = [3_215_031_751, 3_825_123_056_546_413_051, 65_521u64.pow(4), 4_294_967_291u64.pow(2), u64::MAX];
        for number in (1..20_000).chain(hard) {
            let factors = factorise(number);
            assert_eq!(factors.iter().map(|(prime, &power)| prime.pow(power)).product::<u64>(), number);
            assert!(
                factors.keys().all(|prime| (2..=prime.isqrt().min(1 << 20)).all(|divisor| prime % divisor != 0)),
                "{number}"
            );
        }
        assert!(factorise(u64::MAX - 58).into_keys().eq([u64::MAX - 58]));
    }
}
