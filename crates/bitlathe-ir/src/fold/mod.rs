//! Computing the result of an operation whose operands are constants.
