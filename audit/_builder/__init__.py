"""The work behind `heritage_ko_bench.py` and `gyroval.py`."""
