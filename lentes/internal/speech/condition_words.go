package speech

// What shoppers say of an item.
const (
	pristine Phrases = "esta nov*|ta nov*|estao nov*|e novo|e nova|como nov*|novinh*|novo em folha|zerad*|lacrad*|intact*|impecav*|" +
		"com etiqueta*|com a etiqueta|com as etiquetas|perfeito estado|perfeitas condicoes|esta na caixa|ta na caixa|ainda na caixa|jeito que chegou|jeito que veio|" +
		"so provei|so experimentei|apenas provei|apenas experimentei|" +
		"unused|unworn|unopened|untouched|pristine|mint|brand new|is new|its new|are new|like new|sealed|tags on|tags are on|tags still|tags are still|" +
		"tags attached|with tags|with the tags|original condition|perfect condition|still in the box|still in its box|only tried|just tried"
	opened Phrases = "abri|abert*|tirei da caixa|saiu da caixa|opened"
	worn   Phrases = "usei|usou|usamos|usaram|usava|usad*|usando|used|using|worn|wore|wearing"
	// wear may be a habit, a plan or a size: "uso todo dia", "para usar na festa", "I wear a 39".
	wear    Phrases = "uso|usar|use|wear"
	spoiled Phrases = "lavei|lavou|lavad*|lavagem|manch*|rasg*|danific*|dano|danos|avaria*|defeit*|sujo*|suja*|sujei|sujeira|sujou|quebr*|furad*|furo*|estrag*|descol*|" +
		"arranh*|riscad*|desbot*|encolh*|mord*|molh*|gasto|gasta|sem etiqueta*|sem a etiqueta|tirei a etiqueta|tirei as etiquetas|cortei|" +
		"washed|stain|stains|stained|torn|tore|ripped|damage*|defect*|faulty|dirty|muddy|broke*|scratch*|scuff*|shrank|shrunk|chewed|spill*|spilt|hole|holes|" +
		"no tags|removed the tag*|cut the tag*|took the tag*|tags off|tags are off"
	sizes Phrases = "tamanho|numero|size|p|m|g|gg|xl|small|medium|large|0*|1*|2*|3*|4*|5*|6*|7*|8*|9*"
)

// What changes the meaning of those.
const (
	negation Phrases = "nao|n|nunca|nem|sem|jamais|nada|not|never|no|without|isnt|arent|wasnt|werent|hasnt|havent|didnt|doesnt|dont|" +
		"cant|cannot|couldnt|wouldnt|wont|aint|nor"
	// bridge words stand between a negation and what it denies.
	bridge Phrases = "foi|foram|esta|estao|ta|tem|o|a|os|as|cheguei|sequer|nenhum*|qualquer|sina*|marca*|de|" +
		"be|been|was|were|have|has|even|ever|any|sign*|of|really|yet"
	// A little use is still use: "não usei muito", "barely worn", "never wore it again".
	degree Phrases = "muito|tanto|quase|pouco|vez|vezes|praticamente|mais|desde|depois|hoje|fora|" +
		"much|lot|barely|hardly|almost|once|twice|times|again|since|anymore|today|lately|often|outside"
	doubt Phrases = "acho|talvez|nao sei|sei la|vou ver*|vou olhar|vou conferir|vou checar|mais ou menos|quase|mentira|brincadeira|" +
		"desist*|deixa pra la|esquece|nao quero mais|nao quero devolver|vou ficar com|" +
		"maybe|think|guess|probably|not sure|dont know|will check|ill check|let me check|kind of|sort of|mostly|almost|kidding|" +
		"never mind|nevermind|changed my mind|forget|dont want to return|ill keep"
	// hedge, before a statement, makes it less than one.
	hedge Phrases = "se|caso|precisa|tem que|deve*|disse|falou|duvido|digamos|diga|finge|queria que|parece|creio|acredito|praticamente|meio|longe|outro|outra|" +
		"if|whether|must|should|has to|have to|needs to|said|told|doubt|say|pretend|wish|suppose|looks|seems|basically|practically|pretty much|nearly|hardly|far from|other"
	contrast Phrases = "mas|porem|so que|exceto|tirando|apesar|but|though|although|except|apart from|aside from|however"
	formerly Phrases = "chegou|veio|estava|tava|era|was|came|arrived"
	still    Phrases = "ainda|continua|segue|esta|ta|still|is|remains"
)

// What a yes or a no comes with.
const (
	yes Phrases = "sim|simm|s|ss|confirmo|confirmado|isso|exato|exatamente|claro|certeza|positivo|afirmativo|correto|aham|uhum|" +
		"yes|yess|y|yep|yea|yeah|yup|sure|confirm|confirmed|correct|absolutely|definitely|certainly|indeed|course|exactly"
	no        Phrases = "nao|n|negativo|no|nope|nah|false|not|cant|cannot|dont"
	smallTalk Phrases = "ok|ah|oi|eu|que|com|mesmo|esta|ta|e|tudo|certo|pode|seguir|fazer|por|favor|obrigad*|infelizmente|senhor*|" +
		"i|it|is|its|they|theyre|are|do|can|of|that|thats|posso|go|ahead|please|thanks|really|sorry|unfortunately"
	// reasons are what a shopper may deny without denying the item's condition.
	reasons Phrases = "serviu|serve|servir|coube|gostei|ficou|combinou|fit|fits|like|suit"
	// worries are harmless only when denied: "no problem".
	worries Phrases = "problem*|duvida|worries"
	request Phrases = "devol*|troc*|reembols*|estorn*|dinheiro|volta|pedido|item|produto|abrir|abra|iniciar|prosseguir|confirmar|continuar|solicitacao|prefiro|cor|" +
		"pequen*|grande|apertad*|larg*|curt*|maior|menor|caixa|embalagem|original|perfeit*|otim*|bonit*|estao|pelo|pela|porque|" +
		"return*|exchange|swap|refund|money|back|order|start|proceed|continue|process|prefer|colo*|too|bit|little|big*|smaller|larger|tight|loose|" +
		"box|packaging|perfect|great|fine|shape|condition|right|all|them|one|instead|because"
)
