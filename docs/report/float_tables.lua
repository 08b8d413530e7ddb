-- Pandoc writes every table as a longtable, which cannot float and leaves gaps on the page. This
-- filter makes a table with a caption a float.

local function latex(blocks)
  return pandoc.write(pandoc.Pandoc(blocks), 'latex')
end

local function line(cells)
  return table.concat(cells:map(latex), ' & ') .. ' \\\\\n'
end

function Table(whole)
  local simple = pandoc.utils.to_simple_table(whole)
  if #simple.caption == 0 then
    return nil
  end
  return pandoc.RawBlock('latex', table.concat({
    '\\begin{table}\\centering\\caption{', latex({pandoc.Plain(simple.caption)}), '}\\footnotesize\n',
    '\\begin{tabular}{@{}', string.rep('l', #simple.headers), '@{}}\\toprule\n',
    line(simple.headers), '\\midrule\n', table.concat(simple.rows:map(line)),
    '\\bottomrule\\end{tabular}\\end{table}'}))
end
