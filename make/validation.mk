# The validation study: each experiment is a study file.

study = $(call experiment,validation-$1,rbfn_cli,\
  "$(BUILD)/rbfn" study experiments/validation/$1.toml --out results/validation/$1 > /dev/null)

$(call study,holdout)
$(call figure,validation_holdout,learning_curves,validation/holdout/mean_curves.csv validation/holdout/curves.csv,panels=4)

$(call study,cross_validation)
made_by := make run-validation-holdout run-validation-cross_validation
$(call figure,validation_boxes,boxes,validation/holdout/summary.csv validation/cross_validation/summary.csv,\
  metric='mse'; cases=4; tic='spread'; xlabel='spread'; ylabel='test MSE'; \
  name='hold-out (100 epochs)'; name2='cross-validation (20 epochs)')

$(call study,equal_runs)

$(call study,epochs)
$(call figure,validation_epochs,learning_curves,validation/epochs/mean_curves.csv validation/epochs/curves.csv,\
  panels=5; parts='train'; logx=1)

$(call study,size)
$(call figure,validation_size_bands,learning_curves,validation/size/mean_curves.csv,panels=9; logx=1)
$(call figure,validation_size_heat,epoch_heat,validation/size/mean_curves.csv,\
  panels=9; logx=1; tic='hidden'; ylabel='hidden units')

$(call study,final)

$(call study,models)
$(call figure,validation_models,two_class_limits,validation/models/selection.csv)

$(call study,reference_function)
$(call figure,validation_reference_function,lines,validation/reference_function/runs.csv,\
  x='data_seed'; y='test_mse'; by='model'; joined=0; names='\"RBF network\" perceptron'; \
  xlabel='seed of the noise'; ylabel='test MSE')
