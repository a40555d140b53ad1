//! Employees, their fixed days and their partnerships.

use super::Reader;
use super::element::{Element, Ids, Value};
use crate::input::Result;
use crate::personnel::period::{Bond, Day, Employee, MAX_EMPLOYEES, OFF, Partnership, only};
use crate::personnel::rule::{Days, Is, Kind, Limit, Rule};

const MAX_PARTNERSHIPS: usize = 10_000;

impl<'a> Reader<'a> {
    pub fn staff(&mut self, staff: &[Element<'a>]) -> Result<()> {
        let mut contracts = Ids::new("contract");
        for contract in self.root.short_list("Contracts", "Contract", MAX_EMPLOYEES)? {
            contracts.define(contract, self.period.contracts.len())?;
            self.period.contracts.push(self.contract(contract)?);
        }
        for (index, &element) in staff.iter().enumerate() {
            element.only(&[
                "ContractID",
                "Skills",
                "EmploymentStartDate",
                "EmploymentEndDate",
                "InRoster",
            ])?;
            if element.maybe("InRoster", Value::flag)? == Some(false) {
                return Err(element.error("an employee with InRoster false is not supported"));
            }
            let mut employee = Employee {
                id: self.employees.define(element, index)?,
                contract: contracts.get(element.field("ContractID")?)?,
                days: vec![Day::default(); self.period.days],
                ..Employee::default()
            };
            self.skills_of(element, &mut employee)?;
            self.general_rules(element, &mut employee.rules)?;
            self.period.employees.push(employee);
        }
        Ok(())
    }

    fn skills_of(&mut self, element: Element<'a>, employee: &mut Employee) -> Result<()> {
        let (listed, mut primary) = (element.list("Skills", "Skill")?, Vec::new());
        for &skill in &listed {
            let kind = skill.attribute("Type").map(|kind| kind.one_of(&["Primary", "Secondary"]));
            primary.extend((kind.transpose()? != Some(1)).then_some(skill));
        }
        let (held, primary) = (self.skill_set(listed)?, self.skill_set(primary)?);
        for (duty, required) in (1..).zip(&self.required_skills) {
            if !required.is_subset(&held) {
                employee.unskilled |= only(duty);
            }
            if required.intersection(&held).any(|skill| !primary.contains(skill)) {
                employee.secondary |= only(duty);
            }
        }
        self.held_skills.push(held);
        Ok(())
    }

    /// The rules that bind everybody, whatever their contract.
    fn general_rules(&self, element: Element, rules: &mut Vec<Rule>) -> Result<()> {
        let (days, work) = (self.period.days, Is::In(self.period.any_shift()));
        let day = |date| Ok(self.offset(date)?.clamp(0, days as i64) as usize);
        let first = element.maybe("EmploymentStartDate", day)?.unwrap_or(0);
        let end = element.maybe("EmploymentEndDate", day)?.unwrap_or(days).max(first);
        let never = |what, days| Kind::Count(what, Days::Span(days), Limit::Max(0));
        for (name, kind) in [
            ("MinTimeBetweenShifts", Kind::RestBetweenShifts),
            ("SkilledShifts", never(Is::Unskilled, 0..days)),
            ("EmployeeAvailability", never(work, 0..first)),
            ("EmployeeAvailability", never(work, end..days)),
        ] {
            let weight = self.weights.of(name);
            rules.extend((weight > 0).then(|| Rule::soft(name, weight, kind)));
        }
        Ok(())
    }

    pub fn fixed_days(&mut self) -> Result<()> {
        for element in self.root.list("PreAssignments", "EmployeeAssignments")? {
            element.only(&["EmployeeID", "Assignments"])?;
            let employee = self.employees.get(element.field("EmployeeID")?)?;
            for assignment in element.list("Assignments", "Assignment")? {
                assignment.only(&["ShiftTypeID", "Date"])?;
                let shift = self.shifts.get(assignment.field("ShiftTypeID")?)?;
                let Some(day) = self.day(assignment.field("Date")?)? else { continue };
                let known = &mut self.period.employees[employee].days[day].preassigned;
                if ![OFF, shift].contains(&std::mem::replace(known, shift)) {
                    return Err(assignment.error("two shifts on one day are not supported"));
                }
            }
        }
        for element in self.root.list("FrozenDays", "EmployeeFrozenDays")? {
            element.only(&["EmployeeID", "Date"])?;
            let employee = self.employees.get(element.field("EmployeeID")?)?;
            for date in element.all("Date") {
                if let Some(day) = self.day(date.value())? {
                    self.period.employees[employee].days[day].frozen = true;
                }
            }
        }
        Ok(())
    }

    pub fn partnerships(&mut self) -> Result<()> {
        let listed = self.root.short_list("Partnerships", "Partnership", MAX_PARTNERSHIPS)?;
        for element in listed {
            element.only(&["Employee1ID", "Employee2ID"])?;
            let first = self.employees.get(element.field("Employee1ID")?)?;
            let second = self.employees.get(element.field("Employee2ID")?)?;
            if first == second {
                return Err(element.error("a partnership needs two different employees"));
            }
            let (bond, subject, partner, weight) =
                match element.required("Type")?.one_of(&["Tutorship", "Separation"])? {
                    0 => (Bond::Tutorship, second, first, self.weights.of("Tutorship")),
                    _ => (Bond::Separation, first, second, self.weights.of("WorkSeparately")),
                };
            self.period.partnerships.push(Partnership { bond, subject, partner, weight });
        }
        Ok(())
    }
}
