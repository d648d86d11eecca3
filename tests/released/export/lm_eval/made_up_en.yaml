task: made_up_en
custom_dataset: !function 'tasks.load'
dataset_kwargs:
  files:
    test: en/test.parquet
    dev: en/dev.parquet
test_split: test
metadata:
  version: 1
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: multiple_choice
doc_to_text: 'Question: {{question}}

  Answer:'
doc_to_choice: choices
doc_to_target: answer
metric_list:
- metric: acc
  aggregation: mean
  higher_is_better: true
- metric: acc_norm
  aggregation: mean
  higher_is_better: true
