task: made_up_ko
custom_dataset: !function 'tasks.load'
dataset_kwargs:
  files:
    test: ko/test.parquet
test_split: test
metadata:
  version: 1
output_type: multiple_choice
doc_to_text: '질문: {{question}}

  정답:'
doc_to_choice: choices
doc_to_target: answer
metric_list:
- metric: acc
  aggregation: mean
  higher_is_better: true
- metric: acc_norm
  aggregation: mean
  higher_is_better: true
