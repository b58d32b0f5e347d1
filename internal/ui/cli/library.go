package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func libraryCommand(e *env) *cobra.Command {
	return noun("library", `Keep versioned Markdown documents

The document "northstar" says where the project is headed, and "architecture"
how it is built. A card's sources are documents that must be read before it.`,
		libraryPut(e), libraryShow(e), libraryList(e), libraryHistory(e))
}

func libraryPut(e *env) *cobra.Command {
	var req memory.PutDocumentRequest
	var file string
	c := e.command("put NAME", "Write a document, keeping its earlier versions", "dipper library put northstar --file northstar.md").
		args(&req.Name).writes(&req.Authored)
	c.text(&file, "file", "the Markdown `FILE`, or - for standard input")
	c.text(&req.Text, "text", "the Markdown itself, in place of a file")
	c.text(&req.ExpectedRevision, "expect", "refuse unless the document is at this `REVISION`")
	c.then(func([]string) error {
		switch {
		case file != "" && req.Text != "":
			return c.misuse("give the text once: with --file or with --text")
		case req.Text == "-":
			return c.misuse("--text is the text itself; standard input is read with --file -")
		case file == "" && req.Text == "" && !c.Flags().Changed("from"):
			return c.misuse("the text is missing: give --file FILE, --file - for standard input, or --text TEXT")
		case file == "":
			return nil
		}
		// UTF-16 with CRLF may take four times the bytes; the text is measured once it is decoded.
		data, err := input.ReadFile(file, e.stdin, "a file that holds a Library document of at most 1 MiB", 4*input.MaxDocument)
		if err != nil {
			return err
		}
		req.Text, err = input.Text(data)
		return inFile(file, err)
	})
	from(c, &req)
	return run(c, &req, memory.PutDocument, func(p *printer, r memory.DocumentResult) {
		if r.Unchanged {
			p.line("%s already has this text, at revision %s.", p.cyan(r.Name), r.Revision)
			return
		}
		p.line("Saved %s, at revision %s.", p.cyan(r.Name), r.Revision)
	})
}

func libraryShow(e *env) *cobra.Command {
	var req memory.ShowDocumentRequest
	c := e.command("show NAME", "Print a document", "dipper library show northstar").args(&req.Name)
	c.text(&req.Revision, "revision", "print it as it was at this `REVISION`")
	return run(c, &req, memory.ShowDocument, func(p *printer, d memory.Document) {
		p.body(d.Text)
		p.conflicts(d.Conflicts)
	})
}

func libraryList(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("list", "List the documents", "dipper library list").paging(&req)
	return run(c, &req, memory.ListDocuments, func(p *printer, r memory.DocumentList) {
		table(p, r.Documents, func(d memory.DocumentSummary) []span {
			return []span{p.cyan(d.Name), p.dim(d.Revision), p.dim(p.ago(d.Updated.Time)), plain(d.Title)}
		})
		p.more(len(r.Documents), r.Paged, "The Library is empty.")
	})
}

func libraryHistory(e *env) *cobra.Command {
	var req memory.DocumentHistoryRequest
	c := e.command("history NAME", "List a document's revisions, oldest first", "dipper library history northstar").
		args(&req.Name).paging(&req.Paging)
	return run(c, &req, memory.ShowDocumentHistory, func(p *printer, r memory.DocumentHistory) {
		table(p, r.Events, func(v memory.Version) []span {
			return []span{p.when(v.Time), plain(v.Stamp().Who()), p.cyan(v.Revision), plain(text.Count(v.Bytes, "byte"))}
		})
		p.more(len(r.Events), r.Paged, "It has no revisions.")
	})
}
