-- Runs first inside Quarto, and gives it the tree in NAME.json as the body of NAME.qmd.
function Pandoc(document)
  local file = assert(io.open((quarto.doc.input_file:gsub("%.qmd$", ".json")), "rb"))
  document.blocks = pandoc.read(file:read("a"), "json").blocks
  file:close()
  return document
end
