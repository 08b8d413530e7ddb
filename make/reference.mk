# The reference study, and the experiments that explain its result.

driver = $(call experiment,$1,$1,"$(BUILD)/$1")

$(call driver,exact_interpolation)
$(call figure,exact_interpolation,single_fit,exact_interpolation.csv)

$(call driver,regularized_interpolation)
$(call figure,regularized_interpolation,single_fit,regularized_interpolation.csv)

$(call driver,fixed_centers)
$(call figure,fixed_centers,single_fit,fixed_centers.csv)

$(call driver,regularization_sweep)
$(call figure,sweep_seed20,sweep_one_seed,regularization_sweep.csv regularization_sweep_seeds.csv,seed='20')
$(call figure,sweep_all_seeds,sweep_all_seeds,regularization_sweep.csv regularization_sweep_seeds.csv)

$(call driver,lambda_grid)
$(call figure,lambda_grid,lambda_grid,lambda_grid.csv lambda_grid_summary.csv)

$(call driver,lambda_choice)
$(call figure,lambda_choice,lambda_choice,lambda_choice.csv)

$(call driver,seed_population)
$(call figure,seed_population,seed_population,seed_population_blocks.csv seed_population.csv)

$(call driver,solver_effect)
$(call figure,solver_effect,solver_effect,solver_effect.csv)

$(call driver,variance_sources)

$(call driver,other_functions)
$(call figure,other_functions,other_functions,other_functions.csv)

$(call driver,method_choice)
$(call figure,method_choice,method_choice,method_choice.csv)

$(call driver,bias_variance)
$(call figure,bias_variance,bias_variance,bias_variance.csv)
