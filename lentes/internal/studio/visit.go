package studio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
)

const langCookie = "lentes_lang"

// An action answers one request. Its error is shown as a page, or beside the form.
type action func(*visit) error

// visit is one request, with who asks and in which language.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	studio *Studio
	Lang   i18n.Lang
	Admin  bool
}

func (s *Studio) handle(act action) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, w: w, studio: s}
		v.chooseLang()
		var err error
		if v.Admin, err = s.isAdmin(r); err == nil {
			err = act(v)
		}
		if err != nil && r.Context().Err() == nil {
			v.fail(err)
		}
	})
}

func (v *visit) chooseLang() {
	name := v.URL.Query().Get("lang")
	chosen := name != ""
	if cookies := v.CookiesNamed(langCookie); !chosen && len(cookies) > 0 {
		name = cookies[0].Value
	}
	lang, err := i18n.Parse(name)
	if name == "" || err != nil {
		lang = v.studio.Lang
	} else if chosen {
		v.setCookie(langCookie, lang.String(), 365*24*time.Hour)
	}
	v.Lang = lang
}

func (v *visit) setCookie(name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(v.Header.Get("Origin"), "https://"),
	})
}

// withForm parses a post, whose faults FormValue would hide.
func withForm(next action) action {
	return func(v *visit) error {
		err := v.ParseForm()
		if err == nil {
			err = v.ParseMultipartForm(maxFormBytes)
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return problem{http.StatusRequestEntityTooLarge, i18n.M(
				"O envio passa de %d MiB. Para um arquivo maior, use 'lentes sources add'.",
				"That is over %d MiB. For a larger file, use 'lentes sources add'.", maxFormBytes>>20)}
		} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
			return badInput(err)
		}
		return next(v)
	}
}

// scripted says that studio.js sent the form, and keeps the page if it fails.
func (v *visit) scripted() bool { return v.Header.Get("X-Requested-With") == "fetch" }

// goTo ends a post by sending the browser on.
func (v *visit) goTo(path string) error {
	v.w.Header().Set("Location", path)
	if v.scripted() {
		v.w.WriteHeader(http.StatusNoContent)
	} else {
		v.w.WriteHeader(http.StatusSeeOther)
	}
	return nil
}

// frame is what the layout and a page's template see.
type frame struct {
	Page    any
	Admin   bool
	Demo    bool
	Agent   string
	Lang    i18n.Lang
	Section string
	url     *url.URL
}

// Here is this page's address, for coming back to it.
func (f frame) Here() string { return f.url.RequestURI() }

// With is this page's address with one parameter set.
func (f frame) With(key string, value any) string {
	query := f.url.Query()
	query.Del("done")
	query.Set(key, fmt.Sprint(value))
	return f.url.EscapedPath() + "?" + query.Encode()
}

// Query returns a parameter of this page's address.
func (f frame) Query(key string) string { return f.url.Query().Get(key) }

func (v *visit) render(page, part string, data any) ([]byte, error) {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.URL.Path, "/"), "/")
	var html bytes.Buffer
	err := v.studio.pages[v.Lang][page]().ExecuteTemplate(&html, part, frame{
		Page: data, Admin: v.Admin, Demo: v.studio.demo, Agent: v.studio.Chats.Agent.Name(),
		Lang: v.Lang, Section: cmp.Or(section, "runs"), url: v.URL,
	})
	return html.Bytes(), err
}

func (v *visit) show(page string, data any) error { return v.showAs(http.StatusOK, page, data) }

func (v *visit) showAs(status int, page string, data any) error {
	html, err := v.render(page, "layout", data)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = v.w.Write(html) // a reader who has left needs no error page
	return nil
}
