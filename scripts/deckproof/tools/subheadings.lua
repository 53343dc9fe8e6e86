-- Only a slide's own heading may open a section. This runs inside Quarto, once callouts and
-- tabsets have taken their titles.

local function as_subheading(header)
  return pandoc.Plain(
    pandoc.Inlines({ pandoc.RawInline("html", "<h3>") }) .. header.content .. { pandoc.RawInline("html", "</h3>") }
  )
end

function Pandoc(document)
  local blocks = pandoc.Blocks({})
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level == 2 then
      blocks:insert(block)
    else
      blocks:extend(pandoc.Blocks({ block }):walk({ Header = as_subheading }))
    end
  end
  document.blocks = blocks
  return document
end
