package i18n_test

import (
	"fmt"

	"example.com/lifecycle/pkg/i18n"
)

func ExampleM() {
	people := i18n.Count(3412, "pessoa", "pessoas", "person", "people")
	message := i18n.M("%s, churn de %s, pressão %s, em %s", "%s, %s churn, pressure %s, on %s",
		people, i18n.Percent(0.4412), i18n.Number(4.5), i18n.List([]string{"email", "sms", "push"}))
	fmt.Println(message.In(i18n.PT))
	fmt.Println(message.In(i18n.EN))
	// Output:
	// 3.412 pessoas, churn de 44,1%, pressão 4,5, em email, sms e push
	// 3,412 people, 44.1% churn, pressure 4.5, on email, sms and push
}

func ExampleVerbatim() {
	fmt.Println(i18n.Verbatim("50%d off ${x}").In(i18n.PT))
	// Output: 50%d off ${x}
}

func ExampleParse() {
	for _, name := range []string{"", "EN-us", "pt_BR.UTF-8", "fr"} {
		fmt.Println(i18n.Parse(name))
	}
	// Output:
	// pt <nil>
	// en <nil>
	// pt <nil>
	// pt unknown language "fr"; use pt or en
}
