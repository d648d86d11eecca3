group: made_up_gen
task:
- made_up_en_gen
- made_up_ko_gen
aggregate_metric_list:
- metric: exact_match
  aggregation: mean
  weight_by_size: true
metadata:
  version: 1
