# The names that figures give to the rules for choosing lambda.

rule_name(rule) = rule eq 'zero' ? 'λ = 0' \
    : rule eq 'study_oracle' ? "oracle,\nstudy's\ngrid" \
    : rule eq 'oracle' ? "oracle,\nlog\ngrid" \
    : rule eq 'loo' ? "leave-\none-out" \
    : rule eq 'gcv' ? 'GCV' : "likeli-\nhood"
