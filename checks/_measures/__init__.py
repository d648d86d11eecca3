"""Text, word lists, statistics, similarity and prompts: what several checks share."""
