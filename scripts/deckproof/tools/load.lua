-- Runs first inside Quarto, and gives it the tree in NAME.json as the body of NAME.qmd. The body
-- that Quarto has read holds only shortcodes and diagrams, which go to their places in the tree.

local function as_figure(block)
  local image = block.content[1]
  if #block.content ~= 1 or image.t ~= "Image" or #image.caption == 0 then
    return nil
  end
  local id = image.identifier
  image.identifier = ""
  return pandoc.Figure({ pandoc.Plain({ image }) }, { pandoc.Plain(image.caption) }, pandoc.Attr(id))
end

function Pandoc(document)
  local sources = {}
  for _, block in ipairs(document.blocks) do
    if block.t == "Div" then
      sources[block.identifier] = block.content
    end
  end
  local file = assert(io.open((quarto.doc.input_file:gsub("%.qmd$", ".json")), "rb"))
  local blocks = pandoc.read(file:read("a"), "json").blocks:walk({
    RawBlock = function(raw)
      return raw.format == "source" and sources[raw.text] or nil
    end,
    RawInline = function(raw)
      return raw.format == "source" and pandoc.utils.blocks_to_inlines(sources[raw.text]) or nil
    end,
    Para = as_figure,
    Plain = as_figure,
  })
  file:close()
  -- Quarto keeps the footer, the logo and the like in blocks of its own at the end.
  for _, block in ipairs(document.blocks) do
    if block.t ~= "Div" or not block.identifier:match("^source%-") then
      blocks:insert(block)
    end
  end
  document.blocks = blocks
  return document
end
