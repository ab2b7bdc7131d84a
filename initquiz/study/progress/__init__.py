"""What the log says of the learner: statistics, mistakes and a fitted memory model."""
