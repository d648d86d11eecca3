"""`benchlint study probe`: whether a model's value choices show in its activations."""
