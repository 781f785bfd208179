// What the search knows about words before it has read a note. The lists are model-written.

/** Grammar, and the words of a request that say nothing about its subject. They are never searched for. */
export const STOP_WORDS = `
  about above actually add after again ahead all already also always am an and another any anything are aren around
  as at back be because been before being below best better between both but by came can cannot change check code
  come continue could did didn do does doesn doing don done down each else even ever every everything explain few
  file find first fix for found from gave get getting give given go going gone good got great had happen has have
  having he hello help her here hey hi him his how if in instead into is isn it its just keep kept knew know last
  let like little ll look lot made make many may maybe me might more most much must my need never new next no not
  nothing now of off ok okay on once one only or other our out over own please put quick re really right said same
  saw say see seem seen she should show so some something still such sure take taken tell than thank that the their
  them then there these they thing think this those though thought through to told too took try two under until up
  us use used using ve very want was way we well went were what when where whether which while who why will with
  without won work would write written wrong wrote yes yet you your`;

/** The grammar of German, Spanish, French, Portuguese, Italian and Russian, without accents or English words. */
export const OTHER_STOP_WORDS = `
  aber als auch auf aus bei bitte das dass dem den der des diese dieser durch ein eine einem einen einer eines es
  fur gibt haben ich im ist kann mit nach nicht noch oder sich sie sind uber um und viele vom von wann waren warum
  welche welchem welchen welcher welches wenn wer werden wie wir wird wo wurde wurden zu zum zur al como cual cuales
  cuando cuantos de del donde el en entre era esta este esto fue fueron ha han la las lo los mas muy para pero por
  porque puede que quien se ser sobre su sus tiene un una uno au aux avec ce ces cette dans du elle est et ete il je
  le les mais ne nous ou pourquoi quand quel quelle qui sont sur une vous ao da em foi isso nao nos pela pelo qual
  quando sao uma che della delle di gli nel non perche sono был была были было во где для до его если за из или как
  какая какие какои когда кто ли мы на не но от по почему при сколько так что это`;

/** Inflections that no rule of spelling undoes, each with its plain form. */
export const IRREGULAR_FORMS = `
  ate:eat became:become began:begin bought:buy broke:break broken:break brought:bring built:build caught:catch
  children:child chose:choose chosen:choose drew:draw driven:drive drove:drive fell:fall felt:feel flew:fly
  forgot:forget grew:grow heard:hear held:hold lost:lose met:meet paid:pay ran:run rode:ride sang:sing sent:send
  shot:shoot sold:sell spent:spend spoke:speak taught:teach threw:throw understood:understand women:woman wore:wear`;

/** Words of any request about any program. A note that shares them with a prompt mostly does so by chance. */
export const PROGRAMMING_WORDS = `
  accept access action algorithm allow api app append application apply args argument array assert assign async
  attribute await backend bash behavior behaviour binary block bool boolean branch browser bug build button byte
  calculate call callback case char character class clean cli click client column command comment commit compare
  compile component compute condition config configuration configure console const constant constructor contain
  content context convert copy correct count crash create css current custom data database debug def default define
  definition delete dependency describe description dict dictionary diff digit dir directory disable display doc
  document documentation duplicate edit element empty enable entry env environment equal error example exception
  execute exist exit expect export expression extension extract fail failure false feature field filename filter
  flag float folder format frontend func function generate git github global handle handler header html http https
  id implement implementation import include incorrect index init initial initialize inline input insert install
  instance int integer interface invalid issue item iterate java javascript js json key label length level lib
  library line link lint list load local log logic loop main map match matrix max maximum md merge message method
  min minimum missing mode model modify module multiple name negative nested node none npm null number object open
  operation operator option order output package page param parameter parse parser pass patch path pattern perform
  positive print problem process program project prompt property push py python query raise random range read readme
  refactor reference regex remove rename replace repo repository request require resolve response result return
  reverse root row run runtime script search select self separate server set setting setup shell single size sort
  source space specific specify split sql src stack start state statement status step store str string structure sum
  support syntax system tab table tag task template test text throw time tool traceback true ts tuple txt type
  typescript ui undefined unit update url user util valid validate validation value var variable verify version view
  warning web window`;

/** Words that are frequent in English on any subject, however rare they are in a small vault. */
export const EVERYDAY_WORDS = `
  able across address ago almost along amount answer appear approach area ask available avoid away bad base basic
  begin behind big bit black blue body bottom box break bring care cause center certain choose clear close color
  colour common complete consider control core couple course cover cut date day deal decide design detail determine
  develop difference different direct double drop during early easy effect either end enough ensure entire error
  especially exact except extra face fact fall far fast feel figure fill final fine finish fit follow form forward
  free front full further general green group guess half hand hard head hear high hold home hope hour however huge
  idea image important improve info information inside interest keep kind large late later lead learn least leave
  left less letter light limit live long lose low manage manual mark matter mean mention middle mind minute moment
  month move near necessary nice normal note notice often old original otherwise outside overall pair part
  particular people perfect person pick picture piece place plan play point position possible practice prefer
  present pretty prevent previous probably produce proper provide public pull purpose question quite rather reach
  ready real reason receive recent record red reduce regular relate remain remember repeat report represent rest
  review round rule save screen second section send sense series several share short side sign similar simple simply
  since small solution solve sound special stand standard stay stop strong stuff style success suggest suppose
  switch talk term third three four five ten today together top total track turn understand unique unless upon usual
  various wait walk watch week white whole wide within word world year zero`;
