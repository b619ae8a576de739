//! The engine against independent answers: exact arithmetic, enumeration, plain definitions and R.

mod fisher;
mod matching;
mod sampling;
mod select;
mod topology;
mod toy;
