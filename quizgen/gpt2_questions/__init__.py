"""From a trained model's attention on one sentence to question files."""
