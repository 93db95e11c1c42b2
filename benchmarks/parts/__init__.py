"""Each part is a function from a `Bench` to rows. Calling it makes the inputs, and runs nothing."""
