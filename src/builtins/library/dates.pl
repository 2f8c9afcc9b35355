% Dates and times, in the proleptic Gregorian calendar.
%
% A stamp is the seconds since the start of 1970. A date is
% date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer), as in SWI-Prolog, where Offset
% is in seconds west of Greenwich.

%! date_time_stamp(+Date, -Stamp)
% Stamp is the seconds since 1970 of date(Y, M, D), or of date(Y, M, D, H, Min, S, Offset, Zone,
% Summer); a part that is out of range carries over.
date_time_stamp(Date, Stamp) :-
    (   nonvar(Date), Date = date(Year, Month, Day)
    ->  date_time_stamp(date(Year, Month, Day, 0, 0, 0, _, _, _), Stamp)
    ;   nonvar(Date), Date = date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer)
    ->  require(list(integer), [Year, Month, Day, Hour, Minute]),
        require(number, Second),
        day_number(Year, Month, Day, Days),
        Local is ((Days * 24 + Hour) * 60 + Minute) * 60 + Second,
        date_offset(Local, Offset, Zone, Summer),
        Stamp is float(Local + Offset)
    ;   wrong_type(time, Date)
    ).

% The offset depends on the moment, and the moment on the offset, so the first look-up is a guess.
date_offset(Local, Offset, Zone, Summer) :-
    (   nonvar(Offset)
    ->  require(integer, Offset)
    ;   Zone == 'UTC'
    ->  Offset = 0
    ;   Whole is floor(Local),
        local_zone(Whole, Guess, _, _),
        Moment is Whole + Guess,
        local_zone(Moment, Offset, LocalZone, LocalSummer),
        ( var(Zone) -> Zone = LocalZone ; true ),
        ( var(Summer) -> Summer = LocalSummer ; true )
    ).

% The days since the start of 1970. Years are counted from March, so that a leap day comes last.
day_number(Year, Month, Day, Days) :-
    Months is Year * 12 + Month - 3,
    Y is Months div 12,
    Days is Y * 365 + Y div 4 - Y div 100 + Y div 400
          + (153 * (Months mod 12) + 2) // 5 + Day - 719469.

% The inverse of day_number/4. There are 4800 months in 146097 days, which gives a close guess.
numbered_day(Days, Year, Month, Day) :-
    Guess is 1970 * 12 + Days * 4800 div 146097 + 1,
    between(0, 2, Back),
    Y is (Guess - Back) div 12,
    M is (Guess - Back) mod 12 + 1,
    day_number(Y, M, 1, First),
    First =< Days,
    !,
    Year-Month = Y-M,
    Day is Days - First + 1.

%! stamp_date_time(+Stamp, -Date, +Zone)
% Date is the date/9 of Stamp in Zone: local, 'UTC', or a number of seconds west of Greenwich.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer), Zone) :-
    require(number, Stamp),
    Whole is floor(Stamp),
    (   Zone == local -> local_zone(Whole, Offset, Name, Summer)
    ;   Zone == 'UTC' -> Offset = 0, Name = 'UTC', Summer = (-)
    ;   integer(Zone) -> Offset = Zone, Name = (-), Summer = (-)
    ;   require(nonvar, Zone),
        domain_error(timezone, Zone)
    ),
    Local is Whole - Offset,
    Days is Local div 86400,
    numbered_day(Days, Year, Month, Day),
    Hour is Local mod 86400 // 3600,
    Minute is Local mod 3600 // 60,
    Second is float(Local mod 60 + (Stamp - Whole)).

%! date_time_value(?Key, +Date, ?Value)
% The date/9 has Value for year, month, day, hour, minute, second, utc_offset, time_zone,
% daylight_saving, date or time.
date_time_value(Key, date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer), Value) :-
    Parts = [ year-Year, month-Month, day-Day, hour-Hour, minute-Minute, second-Second,
              utc_offset-Offset, time_zone-Zone, daylight_saving-Summer,
              date-date(Year, Month, Day), time-time(Hour, Minute, Second) ],
    ( var(Key) -> member(Key-Found, Parts) ; memberchk(Key-Found, Parts) ),
    Found \== (-),
    Value = Found.

%! day_of_the_week(+Date, -Day)
% date(Y, M, D) is that Day of its week, from 1 for Monday.
day_of_the_week(date(Year, Month, Day), Weekday) :-
    day_number(Year, Month, Day, Days),
    Weekday is (Days + 3) mod 7 + 1.

%! day_of_the_year(+Date, -Day)
% date(Y, M, D) is that Day of its year, from 1.
day_of_the_year(date(Year, Month, Day), Ordinal) :-
    day_number(Year, Month, Day, Days),
    day_number(Year, 1, 0, Before),
    Ordinal is Days - Before.

%! date(-Date)
% Today is date(Year, Month, Day).
date(date(Year, Month, Day)) :-
    date_time(dt(Year, Month, Day, _, _, _)).

%! date_time(-Now)
% GNU Prolog's local time: dt(Year, Month, Day, Hour, Minute, Second).
date_time(Now) :-
    get_time(Stamp),
    stamp_as_dt(Stamp, Now).

stamp_as_dt(Stamp, dt(Year, Month, Day, Hour, Minute, Second)) :-
    convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, _).

%! convert_time(+Stamp, -String)
% String is the local time of Stamp, as in "Thu Jan  1 00:00:00 1970".
convert_time(Stamp, String) :-
    format_time(string(String), '%c', Stamp).

%! convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Milliseconds)
% The parts of the local time of Stamp, as integers.
convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Milliseconds) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Exact, _, _, _), local),
    Second is floor(Exact),
    Milliseconds is min(999, round((Exact - Second) * 1000)).

%! format_time(+Output, +Template, +Time)
% Writes a stamp or a date, with the directives of C's strftime in English, and %f or %Nf for a
% fraction of a second; Output is as for format/3.
format_time(Output, Template, Time) :-
    (   number(Time)
    ->  stamp_date_time(Time, Date, local)
    ;   copy_term(Time, Given),
        date_time_stamp(Given, Stamp),
        (   Given = date(_, _, _, _, _, _, Offset, Zone, _)
        ->  stamp_date_time(Stamp, date(Y, M, D, H, Min, S, _, _, _), Offset),
            Date = date(Y, M, D, H, Min, S, Offset, Zone, -)
        ;   stamp_date_time(Stamp, Date, local)
        )
    ),
    string_codes(Template, Codes),
    time_text(Codes, Date, Text, []),
    format(Output, '~s', [Text]).

%! format_time(+Output, +Template, +Time, +Locale)
% As format_time/3; Locale must be posix.
format_time(Output, Template, Time, Locale) :-
    require(oneof([posix]), Locale),
    format_time(Output, Template, Time).

time_text([], _) --> [].
time_text([Code|Codes], Date) -->
    (   { Code == 0'% }
    ->  { time_directive(Directive, Codes, Rest), time_field(Directive, Date, Field)
        ->  true
        ;   ( Codes = [Letter|_] -> atom_codes(Unknown, [Code, Letter]) ; Unknown = '%' ),
            existence_error(format, Unknown)
        },
        time_field_text(Field, Date),
        time_text(Rest, Date)
    ;   [Code],
        time_text(Codes, Date)
    ).

time_directive(':z') --> ":z".
time_directive(fraction(6)) --> "f".
time_directive(fraction(Digits)) --> digit(Code), "f", { Digits is Code - 0'0 }.
time_directive(Letter) --> ( ( "E" ; "O" ) -> [] ; [] ), [Code], { char_code(Letter, Code) }.

time_field_text(template(Codes), Date, Text, Rest) :-
    time_text(Codes, Date, Text, Rest).
time_field_text(text(Atomic), _, Text, Rest) :-
    format(codes(Text, Rest), '~w', [Atomic]).
time_field_text(zeros(Width, Expression), _, Text, Rest) :-
    format(codes(Text, Rest), '~`0t~d~*|', [Expression, Width]).
time_field_text(spaces(Expression), _, Text, Rest) :-
    format(codes(Text, Rest), '~t~d~2|', [Expression]).
time_field_text(offset(West, Colon), _, Text, Rest) :-
    ( West > 0 -> Sign = (-) ; Sign = (+) ),
    format(codes(Text, Rest), '~a~`0t~d~3|~a~|~`0t~d~2+',
           [Sign, abs(West) // 3600, Colon, abs(West) // 60 mod 60]).

time_field(Directive, Date, Field) :-
    Date = date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, _),
    day_of_the_week(date(Year, Month, Day), Weekday),
    day_of_the_year(date(Year, Month, Day), Ordinal),
    iso_week(date(Year, Month, Day), WeekYear, Week),
    weekday_name(Weekday, DayName, ShortDay),
    month_name(Month, MonthName, ShortMonth),
    date_time_stamp(Date, Stamp),
    ( Hour < 12 -> Half = 'AM', LowerHalf = am ; Half = 'PM', LowerHalf = pm ),
    ( Zone == (-), Offset =:= 0 -> ZoneField = text('UTC')
    ; Zone == (-) -> ZoneField = offset(Offset, '')
    ; ZoneField = text(Zone)
    ),
    memberchk(Directive-Field,
              [ a-text(ShortDay), 'A'-text(DayName), b-text(ShortMonth), h-text(ShortMonth),
                'B'-text(MonthName), 'C'-zeros(2, Year div 100), y-zeros(2, Year mod 100),
                'Y'-text(Year), m-zeros(2, Month), d-zeros(2, Day), e-spaces(Day),
                j-zeros(3, Ordinal), u-text(Weekday), w-zeros(1, Weekday mod 7),
                'G'-text(WeekYear), g-zeros(2, WeekYear mod 100), 'V'-zeros(2, Week),
                'U'-zeros(2, (Ordinal + 6 - Weekday mod 7) // 7),
                'W'-zeros(2, (Ordinal + 7 - Weekday) // 7),
                'H'-zeros(2, Hour), k-spaces(Hour), 'I'-zeros(2, (Hour + 11) mod 12 + 1),
                l-spaces((Hour + 11) mod 12 + 1), p-text(Half), 'P'-text(LowerHalf),
                'M'-zeros(2, Minute), 'S'-zeros(2, floor(Second)), s-zeros(1, floor(Stamp)),
                fraction(N)-zeros(N, min(10 ^ N - 1, round(float_fractional_part(Second) * 10 ^ N))),
                z-offset(Offset, ''), ':z'-offset(Offset, :), 'Z'-ZoneField,
                c-template("%a %b %e %T %Y"), (+)-template("%c"), 'D'-template("%m/%d/%y"),
                x-template("%D"), 'F'-template("%Y-%m-%d"), r-template("%I:%M:%S %p"),
                'R'-template("%H:%M"), 'T'-template("%H:%M:%S"), 'X'-template("%T"),
                n-text('\n'), t-text('\t'), '%'-text('%') ]).

% A week belongs to the year of its Thursday (ISO 8601).
iso_week(date(Year, Month, Day), WeekYear, Week) :-
    day_of_the_week(date(Year, Month, Day), Weekday),
    day_number(Year, Month, Day - Weekday + 4, Thursday),
    numbered_day(Thursday, WeekYear, _, _),
    day_number(WeekYear, 1, 1, First),
    Week is (Thursday - First) // 7 + 1.

weekday_name(Weekday, Name, Short) :-
    nth1(Weekday, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'], Name),
    sub_atom(Name, 0, 3, _, Short).

month_name(Month, Name, Short) :-
    nth1(Month, [ 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                  'September', 'October', 'November', 'December' ], Name),
    sub_atom(Name, 0, 3, _, Short).

%! parse_time(+Text, -Stamp)
% Text is a date, with or without a time, in the form of ISO 8601 or RFC 1123.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

%! parse_time(+Text, ?Form, -Stamp)
% As parse_time/2, where Form is iso_8601 or rfc_1123.
parse_time(Text, Form, Stamp) :-
    string_codes(Text, Codes),
    written_date(Form, Date, Codes, []),
    !,
    date_time_stamp(Date, Stamp).

written_date(iso_8601, date(Year, Month, Day, Hour, Minute, Second, Offset, _, _)) -->
    date_digits(4, Year),
    iso_day(Year, Month, Day),
    (   ( "T" ; " " ),
        written_clock(Hour, Minute, Second),
        written_zone(Offset)
    ;   { Hour-Minute-Second-Offset = 0-0-0-0 }
    ).
written_date(rfc_1123, date(Year, Month, Day, Hour, Minute, Second, Offset, _, _)) -->
    { weekday_name(_, _, ShortDay) }, atom(ShortDay), ",", whites,
    ( date_digits(2, Day) ; date_digits(1, Day) ), whites,
    { month_name(Month, _, ShortMonth) }, atom(ShortMonth), whites,
    date_digits(4, Year), whites,
    written_clock(Hour, Minute, Second), whites,
    ( "GMT", { Offset = 0 } ; written_zone(Offset) ).

iso_day(_, Month, Day) -->
    ( "-", date_digits(2, Month), "-" ; date_digits(2, Month) ),
    date_digits(2, Day).
iso_day(_, Month, 1) -->
    "-", date_digits(2, Month).
iso_day(_, 1, Ordinal) -->
    ( "-" ; [] ), date_digits(3, Ordinal).
iso_day(Year, 1, Ordinal) -->
    ( "-" ; [] ), "W", date_digits(2, Week),
    ( ( "-" ; [] ), date_digits(1, Weekday) ; { Weekday = 1 } ),
    { day_of_the_week(date(Year, 1, 4), Fourth),
      Ordinal is Week * 7 + Weekday - Fourth - 3
    }.

written_clock(Hour, Minute, Second) -->
    date_digits(2, Hour),
    (   ( ":" ; [] ), date_digits(2, Minute),
        ( ( ":" ; [] ), written_seconds(Second) ; { Second = 0 } )
    ;   { Minute-Second = 0-0 }
    ).

written_seconds(Second) -->
    date_digits(2, Whole),
    (   ( "." ; "," ), digit(Digit), digits(Digits)
    ->  { number_codes(Fraction, [0'0, 0'., Digit|Digits]), Second is Whole + Fraction }
    ;   { Second = Whole }
    ).

% With no zone, the offset stays unbound, which means local time.
written_zone(0) --> "Z".
written_zone(Offset) -->
    ( "+", { West = -1 } ; "-", { West = 1 } ),
    written_clock(Hours, Minutes, _),
    { Offset is West * (Hours * 3600 + Minutes * 60) }.
written_zone(_) --> [].

date_digits(Count, Number, Codes, Rest) :-
    length(Digits, Count),
    append(Digits, Rest, Codes),
    digits(_, Digits, []),
    number_codes(Number, Digits).
