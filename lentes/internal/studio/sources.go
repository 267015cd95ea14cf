package studio

import (
	"errors"
	"net/http"
	"strings"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

type sourcesPage struct {
	Entries  []knowledge.Entry
	Next     string
	Progress *knowledge.Progress // nil without an embeddings provider
	Answer   *knowledge.Answer
}

func (s *Studio) sourcesPage(v *visit) error {
	ctx := v.Context()
	entries, err := s.Knowledge.List(ctx, v.FormValue("after"), pageSize+1)
	if err != nil {
		return err
	}
	page := sourcesPage{Entries: entries}
	if len(entries) > pageSize {
		page.Entries, page.Next = entries[:pageSize], entries[pageSize-1].ID
	}
	if s.Knowledge.HasEmbeddings() {
		progress, err := s.Knowledge.Progress(ctx)
		if err != nil {
			return err
		}
		page.Progress = &progress
	}
	if question := v.FormValue("q"); question != "" {
		// A question's vector costs money, and a link from another site could ask for one.
		base := s.Knowledge
		if !v.Admin || v.Header.Get("Sec-Fetch-Site") == "cross-site" {
			base = knowledge.New(s.DB)
		}
		answer, err := base.Search(ctx, question, 5)
		if err != nil {
			return err
		}
		if base != s.Knowledge && s.Knowledge.HasEmbeddings() {
			answer.Fallback = "" // there is a provider, only not for this visitor
		}
		page.Answer = &answer
	}
	return v.show("sources", page)
}

func (s *Studio) sourcePage(v *visit) error {
	source, err := s.Knowledge.Get(v.Context(), v.FormValue("id"))
	if err != nil {
		return err
	}
	return v.show("source", source)
}

func (s *Studio) addSource(v *visit) error {
	change, err := s.saveSource(v)
	if err != nil {
		return err
	}
	if change.Replaced > 0 {
		return v.goTo("/sources?done=replaced")
	}
	return v.goTo("/sources?done=added")
}

func (s *Studio) saveSource(v *visit) (knowledge.Change, error) {
	sources, err := s.postedSources(v)
	if _, explained := errors.AsType[problem](err); explained {
		return knowledge.Change{}, err
	} else if err != nil {
		return knowledge.Change{}, badInput(err)
	}
	return s.Knowledge.Add(v.Context(), sources...)
}

// postedSources reads whichever of the source form's three ways was used. It
// never reads a path: the server's files are not the visitor's.
func (s *Studio) postedSources(v *visit) ([]knowledge.Source, error) {
	if location := strings.TrimSpace(v.PostFormValue("url")); location != "" {
		return s.Web.Fetch(v.Context(), location)
	}
	if file, header, err := v.FormFile("file"); err == nil {
		defer file.Close()
		return knowledge.Read(header.Filename, "upload:"+header.Filename, file)
	}
	if policy, ok := shop.DemoPolicy(v.PostFormValue("demo")); ok {
		return []knowledge.Source{knowledge.Markdown(policy.ID, policy.Text)}, nil
	}
	title, text := strings.Join(strings.Fields(v.PostFormValue("title")), " "), v.PostFormValue("text")
	id := strings.Join(textfile.Words(title), "-")
	if id == "" || len(title) > 400 || strings.TrimSpace(text) == "" {
		return nil, problem{http.StatusBadRequest, i18n.M("A fonte precisa de um título curto e de um texto.", "A source needs a short title and a text.")}
	}
	return []knowledge.Source{knowledge.Markdown(id, "# "+title+"\n\n"+text)}, nil
}

func (s *Studio) removeSource(v *visit) error {
	if _, err := s.Knowledge.Remove(v.Context(), v.PostFormValue("id")); err != nil {
		return err
	}
	return v.goTo("/sources?done=removed")
}
